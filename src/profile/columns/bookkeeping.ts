// The columns that a loader or a snapshot keeps about a row. They say nothing of the producer's schema.
import { wordsOf } from './names.js';

const loaders =
  /^(_(fivetran|airbyte|ab|dlt|sdc|peerdb)_|dbt_(valid_from|valid_to|updated_at|scd_id|is_deleted)$)/i;

// A null there means that the row is current.
const validityEnds =
  /^((row|record|sys|scd) )?((valid|validity|effective) (to|until|till|thru|through|end)|(soft )?deleted)( (at|on|date|time|timestamp|ts|utc))*$/;

/** Airbyte's raw tables hold the producer's whole row in `_airbyte_data`. */
export const isBookkeeping = (name: string): boolean =>
  !/^_airbyte_data\b/i.test(name) &&
  (loaders.test(name) || validityEnds.test(wordsOf(name.replace(/^.*\./, '')).join(' ')));

/** When the loader last wrote the row. */
export const isSyncStamp = (name: string): boolean =>
  /^_(fivetran_synced|(airbyte|sdc|peerdb)_(extracted|emitted|batched|received|synced)_at)$/i.test(name);
