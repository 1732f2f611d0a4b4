{{ config(materialized='table') }}

select
    cast(date_trunc('month', order_date) as date) as month,
    count(*) as orders,
    sum(amount_minor) as revenue_minor
from {{ ref('fct_orders') }}
where status in ('paid', 'shipped')
group by 1
