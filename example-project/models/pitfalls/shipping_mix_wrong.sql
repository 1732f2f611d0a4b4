-- Wrong on purpose: it runs, its numbers look right, and "erawise lint" refuses it.
select
    coalesce(shipping_method, 'standard') as shipping_method,
    count(*) as orders
from {{ source('raw', 'orders') }}
group by 1
