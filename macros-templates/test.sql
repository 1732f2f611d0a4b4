{% test <%= name %>(<%= parameters %>) %}
{#- The ref makes a failure stop whatever is built from that model. #}
-- depends_on: {{ ref('<%= reconciled %>') }}
<%= body %>{% endtest %}
