{% if column_name == '<%= column %>' %}
<%= query %>

{% endif -%}
