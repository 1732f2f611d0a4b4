-- History in today's schema, written once. A daily run rewrites only the newest day: older ones take a backfill.
{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='order_id') }}

select
    order_id,
    partition_key as order_date,
    era,
    status,
    shipping_method,
    shipping_method__state,
    amount_minor
from {{ ref('orders_reconciled') }}
{% if is_incremental() %}
where partition_key >= (select max(order_date) from {{ this }})
{% endif %}
