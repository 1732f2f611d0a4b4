-- The label keeps rows from before the column existed apart from every real method.
select
    shipping_method__label as shipping_method,
    count(*) as orders
from {{ ref('orders_reconciled') }}
group by shipping_method__label
