import { mapping } from '../contract/validate.js';

/** The `lint` section of erawise.yml. */
export const lintSettings = mapping({});
