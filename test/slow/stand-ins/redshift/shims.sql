-- What Redshift has and Postgres lacks, or does otherwise. Each follows Redshift's documentation.
create schema redshift;
set search_path = redshift, pg_catalog, public;
set standard_conforming_strings = off;
set escape_string_warning = off;

create function try_cast(value text, sample anyelement, type text) returns anyelement language plpgsql as $$
begin
  -- Redshift's cast to numeric refuses an exponent.
  if type like 'numeric%' and value ~ '[eE]' then return null; end if;
  execute format('select cast($1 as %s)', type) into sample using value;
  return sample;
exception when data_exception then
  return null;
end $$;

create function regexp_replace(text, text, text) returns text
  return pg_catalog.regexp_replace($1, $2, $3, 'g');
create function regexp_substr(text, text) returns text strict
  return coalesce(pg_catalog.regexp_substr($1, $2), '');

create function dateadd(unit text, amount bigint, moment timestamp) returns timestamp
  return moment + cast('1 ' || unit as interval) * amount;
create function convert_timezone(source text, target text, moment timestamp) returns timestamp
  return timezone(target, timezone(source, moment));
create function getdate() returns timestamp return date_trunc('second', localtimestamp);

create function fnv_hash(anyelement) returns bigint language sql as 'select hashtextextended($1::text, 0)';
create function strtol(hex text, base integer) returns bigint
  return cast(cast('x' || lpad(hex, 16, '0') as bit(64)) as bigint);
create function with_collation(value text, name text) returns text return value;

-- The mean of integers is an integer.
create function whole_mean(bigint[]) returns bigint return $1[2] / nullif($1[1], 0);
create aggregate avg(integer) (sfunc = int4_avg_accum, stype = bigint[], initcond = '{0,0}', finalfunc = whole_mean);

create type super as (json jsonb);
create function json_parse(text) returns super strict return cast(row(cast($1 as jsonb)) as super);
create function to_super(text) returns super strict return cast(row(to_jsonb($1)) as super);
create function to_super(super) returns super return $1;
create function json_typeof(super) returns text return jsonb_typeof(($1).json);
create function json_serialize(super) returns text return cast(($1).json as text);
-- Only a scalar can be cast, and only a string equals a string.
create function scalar_text(super) returns varchar
  return case when json_typeof($1) not in ('object', 'array') then ($1).json #>> '{}' end;
create cast (super as varchar) with function scalar_text;
create function is_string(super, text) returns boolean return ($1).json = to_jsonb($2);
create operator = (leftarg = super, rightarg = text, function = is_string);
create function text_at(document text, path text[]) returns text language plpgsql strict as $$
begin
  return coalesce(cast(document as jsonb) #>> path, '');
exception when data_exception then
  return null;
end $$;
create function json_extract_path_text(text, text, boolean) returns text return text_at($1, array[$2]);
create function json_extract_path_text(text, text, text, boolean) returns text return text_at($1, array[$2, $3]);
create function json_extract_path_text(text, text, text, text, boolean) returns text
  return text_at($1, array[$2, $3, $4]);
create function can_json_parse(text) returns boolean return text_at($1, '{}') is not null;
create function unpivot(document super) returns table (name text, value super) language sql as $$
  select key, cast(row(value) as super)
  from jsonb_each(case when json_typeof(document) = 'object' then document.json end)
$$;

-- What Redshift refuses, and Postgres would take.
create function substr(text, integer, integer) returns text language plpgsql as
  $$ begin raise 'SUBSTR runs only on the leader node'; end $$;
create function boolean_text(boolean) returns varchar language plpgsql as
  $$ begin raise 'cannot cast type boolean to character varying'; end $$;
update pg_cast set castfunc = cast('boolean_text' as regproc)
where castsource = cast('boolean' as regtype) and casttarget = cast('varchar' as regtype);
