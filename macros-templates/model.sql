-- <%= header %>
-- <%= purpose %>

{{ config(materialized='<%= materialized %>') }}

<%= query %>
