// The one place where tests read the clock. The warehouse reads it too, a moment later.

const hour = 3_600_000;
const thisHour = () => Math.floor(Date.now() / hour);

/**
 * The body of a test that needs the hour, and so the date, to stay the same while it runs. It is given times counted
 * back from that hour. If it fails and the hour has turned, it runs once more.
 */
export const inOneHour = (body) => async () => {
  const from = (start) => {
    const before = (hours) => new Date((start - hours) * hour).toISOString();
    return body({
      daysAgo: (days) => before(days * 24).slice(0, 10),
      hoursAgo: (hours) => before(hours).slice(0, 19).replace('T', ' '),
    });
  };
  const started = thisHour();
  await from(started).catch((error) => (thisHour() === started ? Promise.reject(error) : from(thisHour())));
};

/** A draft says on which day it was written, and the last partition up to then. This puts one day in place of any. */
export const undated = (draft) =>
  draft.replaceAll(/^(reviewed|seen_through): \d{4}-\d\d-\d\d$/gm, '$1: 2027-01-01');
