{# <%= header %> #}

{# The variable erawise_since for one contract, as text. Empty when it is not set. #}
{% macro erawise_since_value(contract) -%}
    {%- set since = var('erawise_since', none) -%}
    {%- if since is mapping -%}
        {%- for name in since if name not in <%= contracts %> -%}
            {{ exceptions.raise_compiler_error('erawise_since names no contract: ' ~ name) }}
        {%- endfor -%}
        {%- set since = since.get(contract) -%}
    {%- endif -%}
    {{ return('' if since is none else since | string | trim) }}
{%- endmacro %}


{# The first instant at which a zone's clocks have reached a local time, as text in UTC. #}
{% macro erawise_utc_instant(local, zone) -%}
    {%- set layout = '%Y-%m-%d %H:%M:%S' -%}
    {%- set clock = modules.pytz.timezone('UTC').localize(local) -%}
    {%- set instants = [] -%}
    {#- The offset may change near this time, where dbt 2 refuses to localize. So try the one before and the one after. -#}
    {%- for days in [-1, 1] -%}
        {%- set offset = (clock + modules.datetime.timedelta(days=days)).astimezone(zone).strftime('%z') -%}
        {%- set minutes = (offset[1:3] | int * 60 + offset[3:5] | int) * (1 if offset[0] == '-' else -1) -%}
        {%- set instant = clock + modules.datetime.timedelta(minutes=minutes) -%}
        {%- if instant.astimezone(zone).strftime(layout) >= clock.strftime(layout) -%}
            {%- do instants.append(instant.strftime(layout)) -%}
        {%- endif -%}
    {%- endfor -%}
    {{ return(instants | min) }}
{%- endmacro %}


{# A condition on the bare partition column, with a literal, so that the warehouse prunes. #}
{% macro erawise_window(contract, column, grain, timezone, literals) -%}
    {%- set since = erawise_since_value(contract) -%}
    {%- if not since -%}
        {{ return('true') }}
    {%- elif not modules.re.fullmatch('[\\w :./+=-]+', since) -%}
        {{ exceptions.raise_compiler_error('erawise_since is a partition or a span such as 7d, not ' ~ since) }}
    {%- endif -%}

    {%- set zone = modules.pytz.timezone(timezone) -%}
    {%- set span = modules.re.fullmatch('([0-9]{1,5}) ?(h|d|w|hours?|days?|weeks?)', since | lower) -%}
    {%- if span -%}
        {%- set hours = span[1] | int * {'h': 1, 'd': 24, 'w': 168}[span[2][0]] -%}
        {%- set since = (run_started_at - modules.datetime.timedelta(hours=hours)).astimezone(zone) -%}
        {%- set since = since.strftime('%Y-%m-%d %H' if grain else '%Y-%m-%d') -%}
    {%- elif modules.re.fullmatch('[0-9.]+ ?[a-z]+', since | lower) -%}
        {#- As a partition of text it would match nothing, and every test would pass. -#}
        {{ exceptions.raise_compiler_error('A span in erawise_since is whole hours, days or weeks, not ' ~ since) }}
    {%- endif -%}

    {%- set kind = 'text' -%}
    {%- if grain -%}
        {#- Back to the start of its partition: a part of one would be judged as if it were whole. -#}
        {%- set parts = modules.re.fullmatch('([0-9]{4})-([0-9]{2})(?:-([0-9]{2})(?:[T ]([0-9]{2}).*)?)?', since) -%}
        {%- if not parts -%}
            {{ exceptions.raise_compiler_error('erawise_since is a date or a span such as 7d, not ' ~ since) }}
        {%- endif -%}
        {%- set day = 1 if grain == 'month' else (parts[3] or 1) | int -%}
        {%- set hour = (parts[4] or 0) | int if grain == 'hour' else 0 -%}
        {%- set start = modules.datetime.datetime(parts[1] | int, parts[2] | int, day, hour) -%}
        {%- if 'date' in literals -%}
            {#- The column holds local days. -#}
            {{ return(column ~ ' >= ' ~ literals.date | replace('?', start.strftime('%Y-%m-%d'))) }}
        {%- endif -%}
        {%- set since = erawise_utc_instant(start, zone) -%}
    {%- elif modules.re.fullmatch('[0-9]{4}-[0-9]{2}-[0-9]{2}', since) -%}
        {%- set kind = 'date' -%}
    {%- elif modules.re.fullmatch('0|[1-9][0-9]*', since) -%}
        {%- set kind = 'small' if since | length < 4 else 'number' -%}
    {%- endif -%}
    {{ return(column ~ ' >= ' ~ literals.get(kind, literals.text) | replace('?', since)) }}
{%- endmacro %}


{# False when the variable erawise_sampled says that the data is a sample. #}
{% macro erawise_is_full_data() -%}
    {%- set sampled = var('erawise_sampled', false) | string | trim | lower -%}
    {%- if sampled not in ['true', 'yes', '1', 'false', 'no', '0', 'none', ''] -%}
        {{ exceptions.raise_compiler_error('erawise_sampled is true or false, not ' ~ sampled) }}
    {%- endif -%}
    {{ return('false' if sampled in ['true', 'yes', '1'] else 'true') }}
{%- endmacro %}


{# Whether an era can be judged as a whole. #}
{% macro erawise_is_all_history(contract) -%}
    {{ return('false' if erawise_since_value(contract) else erawise_is_full_data()) }}
{%- endmacro %}
