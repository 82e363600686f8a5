// Package compose derives the one-line summary of a Markdown record.
//
// A record is a Markdown file with optional YAML or TOML front matter, kept in a store
// whose DB.md may declare a summary_template for each type of record. The
// summary is that template filled from the front matter, or else the first
// paragraph of the body. The same input always gives the same summary.
//
// [Compose] does everything in one call. To summarise many records of one
// store, call [ParseSchemas] once, then [ParseRecord] and [Default] for each.
//
// # The files
//
// YAML front matter runs from a --- line to the next --- or ... line. A --- on the first line always opens it.
// After blank lines, a --- opens it only if a key follows and the block is closed. Aliases resolve, and << is an ordinary key.
//
// A template is a bullet "- summary_template: TEXT" under "### TYPE", under "## Schemas". The type's case matters,
// the last bullet wins, and a repeated type replaces the earlier one.
//
// # Differences from db.md
//
// A store made with db.md 0.8.21 gets the same summaries here, except that:
//
//   - A record needs no front matter. Front matter may follow blank lines, end at ..., or be TOML.
//   - A number stays as it was written, and no key is blanked for its shape, such as a list in {status}.
//   - Unquoted [[a/b|Doe, Jo]] and [[2026]] are links.
//   - Fences and bullets follow CommonMark, and a template in fenced code does not count.
//   - A no-break space is a space in DB.md, and an error in YAML's own syntax.
//   - A BOM, greetings, rules, comments, definitions of links, MDX imports, tables and badges are passed over.
//   - A long summary is cut at a word and outside links, so it may be shorter.
//   - A lone CR counts as a line break in [Check].
package compose
