# Generated from the agent's spec by `summarizer manifest generate`. Do not edit.
manifest_version: 1
name: summarizer
version: 1.0.0
description: Condenses a text to a budget by picking its most telling sentences, or those that bear on a query, with no language model and no network.
inputs:
  - name: text
    type: string
    description: 'The text to condense: ten words or more, and typically up to 10,000.'
    required: true
  - name: max_words
    type: integer
    description: The most words that the summary may have. Less than 5 counts as 5. The default applies only when no budget is given.
    required: false
    default: 100
  - name: language
    type: string
    description: BCP-47 tag of the text's language, such as en or pt-BR. Detected when absent or und. Nothing is translated.
    required: false
  - name: query
    type: string
    description: 'A question or keywords, of up to 2,000 characters and in the text''s language. Give one whenever you want something particular from the text: the summary is then the sentences that bear on it. Leave it out for an overview.'
    required: false
  - name: max_chars
    type: integer
    description: 'The most characters (code points) that the summary may have: 20 or more.'
    required: false
  - name: max_sentences
    type: integer
    description: 'The most sentences that the summary may have: 1 or more.'
    required: false
  - name: ratio
    type: number
    description: 'The share of the text''s words that the summary may have: over 0 and up to 1. It never comes to less than 5 words.'
    required: false
  - name: format
    type: string
    description: How the text is written. auto chooses a format only on proof. text keeps sentences verbatim; the others leave out markup, timings, quoted mail and page furniture.
    required: false
    default: auto
    enum: [auto, text, markdown, html, email, subtitles, transcript, pages]
  - name: explain
    type: boolean
    description: Also return the language and format used, and each chosen sentence's place in the text and score.
    required: false
    default: false
outputs:
  - name: summary
    type: string
    description: Sentences of the text, in their order, or a description of its tables. One that had to be cut has an ellipsis there.
  - name: word_count
    type: integer
    description: How many words the summary has.
  - name: compression_ratio
    type: number
    description: The summary's words over the text's, to six decimals.
  - name: warning
    type: string
    description: Present when other language rules were used than expected, the summary is only part of a sentence, the query shares nothing with the text, auto left over a third of the text out, or part of the request was ignored.
    required: false
  - name: language
    type: string
    description: With explain, the language whose rules were used.
    required: false
  - name: format
    type: string
    description: With explain, the format that the text was read in.
    required: false
  - name: sentences
    type: array
    description: With explain, the sentences of the summary.
    required: false
    items:
      type: object
      fields:
        - name: text
          type: string
          description: The sentence as the summary has it.
        - name: start
          type: integer
          description: Where its source starts in the text, in code points.
        - name: end
          type: integer
          description: Where it ends, exclusive.
        - name: score
          type: number
          description: 'From 0 to 1: its worth next to the text''s best sentence, or with a query how well it matches.'
capabilities: [stateless, streaming]
dependencies: []
resources:
  vcpu: 1
  memory_mib: 128
  boot_timeout_ms: 500
runtime:
  port: 8080
  invoke: /summarize
  health: /healthz
  ready: /readyz
operations:
  - name: ask
    description: Finds the passages of some documents that answer a question, best first, each with its document, headings and line. It finds the question's words and their forms.
    path: /ask
    inputs:
      - name: query
        type: string
        description: A question or keywords, in the language of the documents. price|cost takes either word, and "exact words" must stand together.
        required: true
        max_length: 2000
      - name: documents
        type: array
        description: The documents to search. There must be at least one.
        required: true
        max_items: 1000
        items:
          type: object
          fields:
            - name: text
              type: string
              description: The document's text.
              required: true
            - name: name
              type: string
              description: What its passages call the document. The default is its index, from 0.
              max_length: 500
            - name: format
              type: string
              description: How the text is written. auto chooses a format only on proof.
              default: auto
              enum: [auto, text, markdown, html, email, subtitles, transcript, pages]
      - name: max_words
        type: integer
        description: The most words that all the passages may have together. Less than 5 counts as 5. The default applies only when no budget is given.
        default: 150
      - name: max_chars
        type: integer
        description: The most characters (code points) that all the passages may have together.
        minimum: 20
      - name: max_passages
        type: integer
        description: The most passages.
        minimum: 1
      - name: language
        type: string
        description: BCP-47 tag of the documents' language, such as en or pt-BR. Detected for each when absent or und.
    outputs:
      - name: found
        type: boolean
        description: False when the best passage lacks a name, number, identifier or quoted phrase of the question, or half of its words. The passages are returned all the same.
      - name: passages
        type: array
        description: Best first. Empty if nothing matches.
        items:
          type: object
          fields:
            - name: text
              type: string
              description: One run of one document that can be read alone. Items, rows and code keep their line breaks, and cells are parted by tabs.
            - name: document
              type: string
              description: The document's name.
            - name: headings
              type: array
              description: The headings above the passage, outermost first.
              items:
                type: string
            - name: start
              type: integer
              description: Where its source starts in the document's text, in code points.
            - name: end
              type: integer
              description: Where it ends, exclusive.
            - name: line
              type: integer
              description: The line of the part that matched best, from 1. It is 0 for a file with no lines of its own, such as a Word document.
            - name: page
              type: integer
              description: For pages, the page of that part, from 1.
              required: false
            - name: time
              type: string
              description: For subtitles, the time of the cue of that part.
              required: false
            - name: score
              type: number
              description: From 0 to 1, on one scale for all documents and questions.
            - name: lacks
              type: array
              description: The question's terms that are neither in it nor in its title, headings, header or lead-in.
              items:
                type: string
            - name: spans
              type: array
              description: The source of each part that its text shows.
              items:
                type: object
                fields:
                  - name: start
                    type: integer
                  - name: end
                    type: integer
      - name: missing
        type: array
        description: The question's words, small ones aside, that are in no document.
        items:
          type: string
      - name: word_count
        type: integer
        description: How many words the passages have.
      - name: warning
        type: string
        description: Present when a document could not be read, other language rules were used than expected, a limit cut the passages short, or part of the request was ignored.
        required: false
    examples:
      - request:
          documents:
            - format: markdown
              name: ferry.md
              text: "# Ferry\n\nThe ferry runs from six until midnight."
            - name: bridge.txt
              text: The bridge is closed.
          query: When does the ferry run?
        response:
          found: true
          missing: []
          word_count: 7
  - name: compose
    description: Composes the one-line summary of a Markdown record, from its type's template or else its first paragraph.
    path: /compose
    inputs:
      - name: document
        type: string
        description: The record's text, with its front matter if it has any.
        required: true
      - name: db_md
        type: string
        description: The text of the store's DB.md, which may give the record's type a summary_template.
      - name: summary
        type: string
        description: An explicit summary. It wins, and is put on one line but never cut.
    outputs:
      - name: summary
        type: string
        description: One line, of at most 200 characters unless it is explicit.
      - name: source
        type: string
        description: Where the summary came from.
        enum: [explicit, template, body]
      - name: issues
        type: array
        description: What is wrong with the summary, if anything.
        items:
          type: object
          fields:
            - name: code
              type: string
              enum: [SUMMARY_EMPTY, SUMMARY_TOO_LONG, TEMPLATE_KEY_MISSING]
            - name: severity
              type: string
              enum: [error, warning]
            - name: message
              type: string
            - name: line
              type: integer
              description: The line of the record that the issue is about, if it is about one.
              required: false
      - name: warning
        type: string
        description: Present when part of the request was ignored.
        required: false
    examples:
      - request:
          document: "# Stocktake\n\nTwo crates\nare missing.\n"
        response:
          issues: []
          source: body
          summary: Two crates are missing.
  - name: digest
    description: Renders a work session as one dated Markdown page of what was said. Home paths are scrubbed, values under a secret's name are hidden, and a credential refuses the page.
    path: /digest
    inputs:
      - name: session
        type: object
        description: The session. Its times are printed as given.
        required: true
        fields:
          - name: key
            type: string
            description: Names the page. ASCII letters, digits, dots, underscores and hyphens.
            required: true
          - name: title
            type: string
          - name: ai_title
            type: string
            description: A generated title. The page's heading prefers it.
          - name: cwd
            type: string
            description: Never rendered.
          - name: project
            type: string
          - name: git_branches
            type: array
            description: The first four are rendered.
            items:
              type: string
          - name: started_at
            type: string
          - name: ended_at
            type: string
          - name: last_turn_at
            type: string
          - name: last_user_prompt
            type: string
            description: Clipped to 1,200 characters.
          - name: last_prompt_at
            type: string
          - name: last_assistant_text
            type: string
            description: Clipped to 4,000 characters, keeping its start and its end.
          - name: recap
            type: string
            description: Clipped to 1,500 characters.
          - name: recap_at
            type: string
          - name: compaction
            type: string
            description: Clipped to 3,000 characters.
          - name: compaction_at
            type: string
          - name: model
            type: string
          - name: turn_count
            type: integer
            default: 0
          - name: ended_mid_turn
            type: boolean
            description: Never rendered.
            default: false
          - name: ended_with_error
            type: boolean
            description: Never rendered.
            default: false
          - name: locators
            type: array
            description: Up to 64 pointers to the session's work.
            items:
              type: object
              fields:
                - name: type
                  type: string
                  description: What it points at, such as pr.
                  required: true
                - name: url
                  type: string
                - name: text
                  type: string
                  description: Shown when there is no url.
                - name: at
                  type: string
      - name: source
        type: string
        description: Where the session ran, and the first part of the page's key. The same characters as session.key.
        required: true
      - name: verdict
        type: object
        description: A reading of how the session ended. Without one, the state is open at low confidence.
        fields:
          - name: state
            type: string
            required: true
            enum: [open, archive]
          - name: reason
            type: string
            required: true
          - name: cues
            type: array
            description: Up to 64 phrases that the reading rests on.
            items:
              type: string
          - name: at
            type: string
          - name: confidence
            type: string
            default: high
            enum: [high, low]
      - name: aliases
        type: object
        description: Up to 64 literal texts, such as paths, each with its replacement.
        values:
          type: string
    outputs:
      - name: key
        type: string
        description: 'Where to store the page: SOURCE/STATE/KEY.md.'
      - name: text
        type: string
        description: The Markdown page.
      - name: state
        type: string
        enum: [open, archive]
      - name: hidden
        type: integer
        description: How many values were replaced by [hidden], if any were.
        required: false
      - name: warning
        type: string
        description: Present when part of the request was ignored.
        required: false
    examples:
      - request:
          session:
            key: s1
            recap: Fixed the cache.
          source: laptop
        response:
          key: laptop/open/s1.md
          state: open
    errors:
      - status: 422
        description: A field that the page shows holds a credential. The error also has the members kind and field.
examples:
  - request:
      max_words: 12
      text: The harbour bridge will close for repairs in March. Repairs to the bridge should take about six weeks. A ferry will cross the harbour until the bridge opens again.
    response:
      summary: The harbour bridge will close for repairs in March.
      word_count: 9
errors:
  - status: 422
    description: The text has fewer than ten words.
events:
  - name: sentence
    description: One sentence of the summary. They are sent in order, once all have been chosen.
    fields:
      - name: text
        type: string
        description: The sentence as the summary has it.
media_types: [text/markdown, text/html, text/vtt, application/x-subrip, message/rfc822]
