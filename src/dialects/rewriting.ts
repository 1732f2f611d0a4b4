export type Rewriting = object;
