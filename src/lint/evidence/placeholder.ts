// A placeholder is a default that claims nothing: a reader sees that the value was not there.
import type { Literal } from '../../parse/syntax.js';

/** Words of ignorance, of doubt and of negation, without accents. */
const known = [
  // English
  `unknown unk other others missing none null nil na nan no not non never nothing nobody neither without empty blank
  default misc miscellaneous various rest tbd tba tbc error invalid anonymous absent ignore ignored excluded? n/a
  un(def|defined|specified|assigned|classified|categori[sz]ed|mapped|set|available|identified|determined|attributed)
  un(matched|recogni[sz]ed|expected|reported|recorded|named|labell?ed|rated|tested|handled|supported|allocated|clear)
  un(tagged|segmented|grouped|scored|answered|disclosed|stated|listed|titled|ranked|graded|decided|sure|sorted)
  indeterminate undeclared`,
  // English for a catch-all that is true of anything
  `general generic related`,
  // English for "someone should look at this"
  `check review needs? todo fix(me)? verify investigate classify`,
  // French
  `erreur inconnue?s? autres? aucune?s? sans pas manquante?s? indeterminee?s? indefinie?s? indisponibles? vide divers nc nr n/c`,
  // Spanish and Portuguese
  `erro verificar desconocid[oa]s? otr[oa]s? ningun[oa]? sin desconhecid[oa]s? outr[oa]s? nenhuma? sem nao indefinid[oa]s? ignorad[oa] n/d`,
  // Italian
  `errore sconosciut[oaie] altr[oaie] nessun[oa]? senza mancante`,
  // German and Dutch
  `fehler unbekannte?[rs]? sonstige[rs]? andere[rs]? keine?[rs]? nicht nein ohne fehlt fehlend onbekend overige? anders geen niet nee`,
  // The Nordic languages and Polish
  `okand ukjent ukendt ovrig[at]? annan annet andet ingen ikke inte ej saknas mangler tuntematon muut? ei`,
  `nieznan[yae] inn[yae] brak nie`,
  // Russian, Japanese and Chinese
  `не нет без проч(ее|ие) друг(ое|ие) остальн(ое|ые) неизвестно`,
  `不明 その他 要確認 未設定 未分類 なし 該当なし 其他 其它 未知`,
];

const plain = (text: string): string =>
  text
    .normalize('NFD')
    .replaceAll(/\p{M}/gu, '')
    .replaceAll(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .toLowerCase()
    .replaceAll(/\bn[./]\s?([acd])\b/g, 'n/$1');

/** Between spaces, with one space for each run of punctuation. */
const wordsOf = (text: string): string =>
  ` ${(plain(text).match(/n\/[acd]\b|[\p{L}\p{N}]+/gu) ?? []).join(' ')} `;

const knownWord = new RegExp(` (${known.join(' ').split(/\s+/).join('|')}) `);

/** `more` holds the project's own words and phrases. An accepted value is never a placeholder. */
export function placeholderTest(more: readonly string[]) {
  const phrases = more.map(wordsOf);
  return ({ type, value }: Literal, accepted?: readonly string[]): boolean => {
    if (isAmong(value, accepted)) return false;
    // Zero may be a real code, unless the accepted values are known.
    if (type === 'number')
      return /^(-1|-?99+)$/.test(value) || (value === '0' && accepted?.every(isNumeric) === true);
    if (type !== 'string') return false;
    const words = wordsOf(value);
    return (
      /^([9 ]*|[0 ]*| (all|any|overall|u|n|xx+|zz+) )$/.test(words) ||
      value === '-1' ||
      knownWord.test(words) ||
      phrases.some((phrase) => words.includes(phrase))
    );
  };
}

/** Placeholders that say what a value is not. Of a row that recorded nothing, even that is a claim. */
export const deniesSomething = (text: string): boolean =>
  /\b(no|non|none|never|nothing|nobody|neither|without|others?|rest|misc\w*|general|default|not(?! (set|known|available|specified|provided|given|tracked)))\b|\d/.test(
    wordsOf(text),
  );

const isNumeric = (value: string): boolean => /^-?\d+$/.test(value);

export const isAmong = (value: string, values: readonly string[] = []): boolean =>
  values.some((other) => other.toLowerCase() === value.toLowerCase());
