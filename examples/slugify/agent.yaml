# Generated from the agent's spec by `summarizer manifest generate`. Do not edit.
manifest_version: 1
name: slugify
version: 1.0.0
description: Turns a title into the last part of a URL.
inputs:
  - name: title
    type: string
    description: The title. It must have a letter or a digit.
    required: true
  - name: separator
    type: string
    description: What goes between the words.
    default: '-'
    enum: ['-', _]
outputs:
  - name: slug
    type: string
    description: The title's words, in lower case.
  - name: warning
    type: string
    description: Present when part of the request was ignored.
    required: false
capabilities: [stateless]
dependencies: []
resources:
  vcpu: 1
  memory_mib: 128
  boot_timeout_ms: 500
runtime:
  port: 8080
  invoke: /slugify
  health: /healthz
  ready: /readyz
examples:
  - request:
      title: 'Harbour Bridge: Closed in March!'
    response:
      slug: harbour-bridge-closed-in-march
  - request:
      separator: _
      title: Café 2
    response:
      slug: café_2
errors:
  - status: 422
    description: 'title: it has no letter or digit'
