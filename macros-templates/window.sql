{# Keeps the partitions that the variable erawise_since asks for. #}
{% macro <%= name %>() -%}
    {{ return(erawise_window(<%= arguments %>)) }}
{%- endmacro %}
