export type Profiling = object;
