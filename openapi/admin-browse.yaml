openapi: 3.1.0
info:
  title: Monodon admin API, browsing
  version: 0.1.0
  description: >
    Finding entries by name, and Lance and Iceberg tables in one form. A version is text: a Lance version's number or
    an Iceberg snapshot's id. The conventions are in admin.yaml.
security:
  - key: []
  - bearer: []
paths:
  /api/v1/sign-in:
    get:
      tags: [Subjects]
      summary: Say how a browser can sign in other than by a key.
      security: []
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SignIn'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/names:
    get:
      tags: [Entries]
      summary: Find the entries, among those that the caller could list, whose id holds each word, with A to Z in any case.
      parameters:
        - {name: query, in: query, required: true, description: Words between spaces or dots., schema: {type: string, maxLength: 500}}
        - $ref: 'admin.yaml#/components/parameters/limit'
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Matches'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/tables/{id}:
    get:
      tags: [Tables]
      summary: Describe the newest version of a Lance or Iceberg table.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
        - $ref: '#/components/parameters/branch'
        - {name: as, in: query, description: A subject in whose place an administrator looks., schema: {type: string}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Overview'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/tables/{id}/history:
    get:
      tags: [Tables]
      summary: List a branch's versions, the newest first.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
        - $ref: '#/components/parameters/branch'
        - $ref: 'admin.yaml#/components/parameters/after'
        - $ref: 'admin.yaml#/components/parameters/limit'
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/History'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/tables/{id}/fragments:
    get:
      tags: [Tables]
      summary: List the newest version's Lance fragments or Iceberg data files. It needs the right to read.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
        - $ref: '#/components/parameters/branch'
        - $ref: 'admin.yaml#/components/parameters/after'
        - $ref: 'admin.yaml#/components/parameters/limit'
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Fragments'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/tables/{id}/preview:
    get:
      tags: [Tables]
      summary: Give an Iceberg table's first rows, written as a search writes a Lance table's.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
        - {name: version, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 25}}
        - {name: as, in: query, description: A subject in whose place an administrator looks., schema: {type: string}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Preview'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: x-api-key}
    bearer: {type: http, scheme: bearer}
  parameters:
    branch: {name: branch, in: query, description: Main by default., schema: {type: string}}
  schemas:
    SignIn:
      type: object
      properties:
        oidc:
          type: object
          required: [issuer, client_id, audience, scope]
          properties:
            issuer: {type: string}
            client_id: {type: string}
            audience: {type: string}
            scope: {type: string}
    Matches:
      type: object
      required: [items, more]
      properties:
        more: {type: boolean, description: Whether further entries match.}
        items:
          type: array
          items:
            type: object
            required: [id, name, kind]
            properties:
              id: {type: string}
              name: {type: string}
              kind: {$ref: 'admin.yaml#/components/schemas/Kind'}
    Overview:
      type: object
      required: [format_version, columns, partitioning, properties, tags, branches, indexes]
      properties:
        format_version: {type: string}
        version: {type: string, description: Absent before the first commit.}
        committed: {type: string, format: date-time}
        rows: {type: integer, description: Iceberg's count includes the rows that delete files remove.}
        bytes: {type: integer}
        fragments: {type: integer}
        columns: {type: array, items: {$ref: '#/components/schemas/Column'}}
        partitioning: {type: array, items: {type: string}}
        properties: {type: object, additionalProperties: {type: string}}
        tags: {type: array, items: {$ref: '#/components/schemas/Ref'}}
        branches: {type: array, items: {$ref: '#/components/schemas/Ref'}}
        indexes: {type: array, items: {$ref: '#/components/schemas/Index'}}
        bytes_written:
          type: object
          description: For all branches, deleted files included. Absent until something has been written.
          required: [by_users, by_upkeep, since]
          properties:
            by_users: {type: integer, description: 'By requests, and the data files that clients have committed.'}
            by_upkeep: {type: integer, description: 'By maintenance, index builds, backfills, refreshes and other jobs.'}
            since: {type: string, format: date-time}
    Column:
      type: object
      required: [name, type, nullable, blob, metadata, children]
      properties:
        name: {type: string}
        type: {type: string}
        nullable: {type: boolean}
        blob: {type: boolean, description: Whether a search gives a descriptor in place of the bytes.}
        comment: {type: string}
        metadata: {type: object, additionalProperties: {type: string}}
        children: {type: array, items: {$ref: '#/components/schemas/Column'}}
    Ref:
      type: object
      description: A tag, or where a Lance branch began, or the head of an Iceberg branch other than main.
      required: [name, version]
      properties:
        name: {type: string}
        version: {type: string}
        branch: {type: string, description: "The Lance branch that has the version, unless that is main."}
    Index:
      type: object
      description: A caller with a row rule gets none of its figures.
      required: [name, column, kind]
      properties:
        name: {type: string}
        column: {type: string}
        kind: {type: string}
        indexed_rows: {type: integer}
        unindexed_rows: {type: integer}
        segments: {type: integer}
        bytes: {type: integer}
        metric: {type: string}
        recall: {type: number, description: "The recall@10 of the latest default searches that this replica checked; absent until it has checked one."}
        recall_queries: {type: integer, description: "How many searches that is, up to 100."}
    History:
      type: object
      required: [items]
      properties:
        next: {type: string}
        items:
          type: array
          items:
            type: object
            required: [version, committed]
            properties:
              version: {type: string}
              committed: {type: string, format: date-time}
              operation: {type: string}
              rows: {type: integer}
              fragments: {type: integer}
    Fragments:
      type: object
      required: [items]
      properties:
        next: {type: string}
        items:
          type: array
          items:
            type: object
            required: [name, rows, bytes]
            properties:
              name: {type: string}
              rows: {type: integer}
              deleted_rows: {type: integer, description: Only for Lance.}
              bytes: {type: integer}
    Preview:
      type: object
      required: [columns, rows]
      properties:
        columns:
          type: array
          items:
            type: object
            required: [name, type]
            properties:
              name: {type: string}
              type: {type: string}
        rows: {type: array, items: {$ref: 'admin-search.yaml#/components/schemas/Row'}}
