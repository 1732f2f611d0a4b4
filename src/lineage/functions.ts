// What each function does with a null. A function that is not here is not understood, and nothing is assumed of it.
import type { Grammar } from '../dialects/grammars.js';
import type { Call } from '../parse/syntax.js';

export type Behaviour =
  /** Null if any argument is. */
  | 'strict'
  /** Three-valued: null only where the answer depends on the null. */
  | 'logic'
  /** Null if its first argument is. A null elsewhere counts as no match. */
  | 'nullif'
  /** True or false, even of a null. */
  | 'tests'
  /** Passes over a null, and gives a value from the others. */
  | 'skips'
  /** Keeps a null inside its result, as an array or a struct does. */
  | 'holds'
  /** Its result means nothing but its arguments' identity. */
  | 'hashes'
  /** Says which keys a ROLLUP has left out, whatever their values. */
  | 'marks'
  /** Aggregates. All pass over nulls. With nothing left `counts` gives 0 or an empty list, and the rest give null. */
  | 'counts'
  | 'adds'
  /** One of the values, the same however often each occurs. */
  | 'picks'
  | 'summarises'
  /** Gives a value of another row of its window. */
  | 'navigates'
  /** Numbers the rows of its window. */
  | 'ranks';

/** A dot stands for a space in an operator's name. Where a warehouse differs, its grammar says so. */
const table: Readonly<Record<Behaviour, string>> = {
  strict: `= <> < <= > >= + - * / % || like rlike similar.to at.time.zone interval extract substring trim ceil floor
    position overlay access arrow long.arrow json.access duck.integer.divide my.integer.divide pgexp bitwise.and
    bitwise.or bitwise.xor pgregex.match pgregex.imatch pgregex.not.match pgregex.not.imatch pgstarts.with
    abs acos asin atan atan2 cbrt ceiling cos degrees div exp ln log log10 log2 mod pmod pow power radians round
    bround sign sin sqrt square tan trunc truncate width_bucket add subtract multiply divide fdiv safe_divide try_divide
    safe_add safe_subtract safe_multiply ieee_divide div0 isnan is_nan isfinite
    lower upper lcase ucase ltrim rtrim btrim initcap length len char_length character_length octet_length strlen left
    right lpad rpad substr replace translate reverse repeat split split_part string_split str_split strpos instr locate
    charindex contains contains_substr starts_with startswith ends_with endswith prefix suffix ascii chr unicode
    strip_accents levenshtein editdistance soundex regexp_like regexp_matches regexp_full_match regexp_contains
    regexp_extract regexp_substr regexp_replace regexp_count regexp_instr rlike ilike substring_index base64 to_base64
    hex to_hex encode url_decode
    date datetime timestamp time to_date to_timestamp to_timestamp_ntz to_timestamp_tz to_timestamp_ltz to_char
    to_varchar to_number to_decimal to_double to_boolean int bigint float double boolean make_date make_timestamp
    date_from_parts year quarter month week weekofyear day dayofmonth dayofweek dayofyear isodow dayname monthname hour
    minute second epoch epoch_ms epoch_us date_trunc datetrunc timestamp_trunc datetime_trunc date_part datepart
    date_add dateadd date_sub timestamp_add timestampadd timestamp_sub datetime_add datetime_sub add_months date_diff
    datediff timestamp_diff timestampdiff datetime_diff months_between age last_day strftime strptime try_strptime
    format_date format_timestamp format_datetime date_format parse_date parse_timestamp from_unixtime unix_timestamp
    timezone convert_timezone from_utc_timestamp to_utc_timestamp to_days to_months to_years to_hours
    json_extract json_extract_string json_extract_scalar json_extract_path_text json_value json_query get_json_object
    get get_ignore_case get_path struct_extract json jsonb_extract_path parse_json try_parse_json to_json array_length cardinality array_size element_at list_extract unnest
    explode nullifzero generate_series generate_date_array sequence try size hash.arrow hash.long.arrow at.arrow arrow.at question bitwise.not pgbitwise.xor
    pgbitwise.shift.left pgbitwise.shift.right pgoverlap regexp regexp_split regexp_extract_all regexp_substr_all
    strtok strtok_to_array string_to_array array_contains list_contains array_position array_distinct array_sort
    list_sort sort_array json_extract_path jsonb_extract_path_text json_array_length jsonb_array_length json_size
    json_parse json_format from_json from_iso8601_date from_iso8601_timestamp date_parse parse_datetime to_unixtime
    timestamp_seconds timestamp_millis timestamp_micros unix_seconds unix_millis unix_date time_bucket time_slice
    day_of_week day_of_month day_of_year weekday yearweek isoyear try_to_date try_to_timestamp try_to_number
    try_to_decimal try_add try_subtract try_multiply safe_negate format_number bit_length byte_length normalize
    parse_url to_utf8 from_utf8 from_base64 from_hex unhex offset safe_offset ordinal safe_ordinal`,
  logic: 'and or not in between any.op all.op xor',
  nullif: 'nullif',
  tests: 'is.null is.true is.false is.unknown is.distinct.from isnotnull typeof',
  skips: `concat concat_ws greatest least greatest_ignore_nulls least_ignore_nulls array_to_string array_join format
    format_string printf div0null array_construct_compact either to_json_string quote_nullable num_nulls num_nonnulls`,
  holds: `array tuple struct row map dictionary list_value struct_pack named_struct array_construct object_construct
    object_construct_keep_null json_object json_array json_build_object jsonb_build_object json_build_array`,
  hashes: `hash md5 md5_hex md5_binary md5_number md5_number_lower64 md5_number_upper64 sha sha1 sha2 sha256 sha512
    sha1_hex sha2_hex sha1_binary sha2_binary farm_fingerprint fnv_hash xxhash64 hashtext hashbytes checksum crc32
    cityhash64 digest`,
  marks: 'grouping grouping_id',
  counts: `count count_if countif count_star approx_count_distinct approx_distinct hll regr_count collect_list
    collect_set array_unique_agg`,
  adds: 'sum try_sum fsum kahan_sum sumkahan',
  picks: `min max any_value arbitrary bool_and bool_or booland_agg boolor_agg logical_and logical_or every some any
    bit_and bit_or`,
  summarises: `avg mean try_avg median mode product geomean stddev stddev_pop stddev_samp variance var_pop var_samp
    variance_pop variance_samp corr covar_pop covar_samp regr_slope regr_intercept regr_r2 skewness kurtosis entropy mad
    min_by max_by arg_min arg_max argmin argmax first last percentile percentile_cont percentile_disc percentile_approx
    approx_percentile approx_quantile approx_quantiles quantile quantile_cont quantile_disc string_agg listagg group_concat
    array_agg list object_agg map_agg json_agg jsonb_agg histogram bit_xor`,
  navigates: 'lag lead first_value last_value nth_value',
  ranks: 'row_number rank dense_rank percent_rank cume_dist ntile',
};

const behaviours = new Map(
  Object.entries(table).flatMap(([behaviour, names]) =>
    names.split(/\s+/).map((name) => [name.replaceAll('.', ' '), behaviour as Behaviour]),
  ),
);

export function behaviourOf({ name }: Pick<Call, 'name'>, grammar?: Grammar): Behaviour | undefined {
  if (grammar?.emptyAggregates?.includes(name)) return 'counts';
  return grammar?.strictFunctions.includes(name) ? 'strict' : behaviours.get(name);
}

const aggregating: readonly (Behaviour | undefined)[] = ['counts', 'adds', 'picks', 'summarises'];

/** Whether it folds many rows into one value. One that is not known counts if it has an aggregate's clauses. */
export function isAggregate(call: Call): boolean {
  const behaviour = behaviourOf(call);
  if (behaviour) return aggregating.includes(behaviour);
  return (call.filter ?? call.isDistinct ?? call.order) !== undefined || /^approx_|_agg$/.test(call.name);
}
