openapi: 3.1.0
info:
  title: Monodon usage API
  version: 0.1.0
  description: Usage, quotas, limits and the query log. admin.yaml has the conventions.
security:
  - key: []
  - bearer: []
paths:
  /api/v1/entries/{id}/usage:
    get:
      tags: [Usage]
      summary: Say what a table or a whole namespace takes in storage. It needs manage.
      parameters:
        - $ref: '#/components/parameters/id'
        - {name: fresh, in: query, description: "Counts every table anew, however long that takes.", schema: {type: boolean}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Usage'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/entries/{id}/quota:
    put:
      tags: [Usage]
      summary: Replace a namespace's quota, as an administrator. An empty object lifts it.
      parameters:
        - $ref: '#/components/parameters/id'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                max_bytes: {type: integer, minimum: 0, description: Of stored_bytes.}
                max_tables: {type: integer, minimum: 0, description: Tables and views at any depth.}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/subjects/{subject}/limits:
    get:
      tags: [Limits]
      summary: Give a subject's limits, to itself or to an administrator.
      parameters:
        - $ref: '#/components/parameters/subject'
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [own, effective]
                properties:
                  own: {$ref: '#/components/schemas/Limits'}
                  effective: {$ref: '#/components/schemas/Limits', description: With those of its roles and groups.}
        default: {$ref: '#/components/responses/Error'}
    put:
      tags: [Limits]
      summary: Replace a subject's limits, as an administrator. An empty object lifts them.
      parameters:
        - $ref: '#/components/parameters/subject'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Limits'}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/queries:
    get:
      tags: [Query log]
      summary: List queries, with those added up that differ only in their literals. It needs manage on `within`.
      parameters:
        - {name: within, in: query, description: "A table or a namespace.", schema: {type: string, default: $}}
        - {name: caller, in: query, description: "Only this caller.", schema: {type: string}}
        - {name: since, in: query, description: "An RFC 3339 time. Its whole minute counts.", schema: {type: string}}
        - name: order
          in: query
          description: By last, max_ms, total_ms or bytes.
          schema: {type: string, enum: [latest, slowest, costliest, largest], default: latest}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/LoggedQuery'}}
        default: {$ref: '#/components/responses/Error'}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: x-api-key}
    bearer: {type: http, scheme: bearer}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
    subject: {name: subject, in: path, required: true, description: "As in service:etl or role:analyst.", schema: {type: string}}
  responses:
    Error:
      description: The call failed
      content:
        application/json:
          schema:
            type: object
            required: [code, error]
            properties:
              code: {type: string, examples: [limit_exceeded]}
              error: {type: string}
  schemas:
    Usage:
      type: object
      required: [tables, rows, files, live_bytes, stored_files, stored_bytes, held_by, stale_tables, quotas, largest]
      properties:
        tables: {type: integer, description: "With views, and without dropped ones."}
        rows: {type: integer, description: Of the newest versions of main. Iceberg's equality deletes are not subtracted.}
        files: {type: integer, description: Those that make up live_bytes.}
        live_bytes: {type: integer, description: "What the newest versions need: data, indexes and metadata."}
        stored_files: {type: integer}
        stored_bytes: {type: integer, description: All that the tables' folders hold.}
        held_by:
          type: object
          description: The bytes beyond the live ones. A file counts under the first that needs it.
          required: [tags, branches, clones, history, dropped_tables, other]
          properties:
            tags: {type: integer}
            branches: {type: integer}
            clones: {type: integer}
            history: {type: integer}
            dropped_tables: {type: integer}
            other: {type: integer, description: "Uploads, files that wait for deletion, and files that no version names."}
        counted: {type: string, format: date-time, description: The time of the oldest count.}
        stale_tables: {type: integer, description: How many tables have changed since their counts.}
        quotas:
          type: array
          description: Those that hold here, the nearest first.
          items:
            type: object
            required: ['on']
            properties:
              'on': {type: string}
              max_bytes: {type: integer}
              max_tables: {type: integer}
        largest:
          type: array
          description: The ten tables below a namespace that store most.
          items:
            type: object
            required: [id, dropped, stored_bytes, live_bytes]
            properties:
              id: {type: string}
              dropped: {type: boolean, description: Also true of a creation that is only staged.}
              stored_bytes: {type: integer}
              live_bytes: {type: integer}
    Limits:
      type: object
      description: For each caller, on each replica. One that is left out has no limit.
      properties:
        requests_per_second: {type: integer, minimum: 1}
        concurrent_requests: {type: integer, minimum: 1}
        embedded_tokens_per_minute: {type: integer, minimum: 1, description: Four bytes of text count as a token.}
    LoggedQuery:
      type: object
      required: [caller, api, kind, tables, text, outcome, last, count, total_ms, max_ms, rows, bytes, suggested_indexes]
      properties:
        caller: {type: string}
        api: {type: string, enum: [lance, search, sql]}
        kind: {type: string, enum: [scan, filter, count, vector, text, hybrid, select, write]}
        tables: {type: array, description: "The first eight, by the names that they had.", items: {type: string}}
        text: {type: string, description: Without literals. Empty for a query that was refused.}
        outcome: {type: string, description: "ok, or an error's code.", examples: [ok, timed_out]}
        last: {type: string, format: date-time}
        count: {type: integer}
        total_ms: {type: number}
        max_ms: {type: number}
        rows: {type: integer, description: "Those of the results, or those that writes changed."}
        bytes: {type: integer, description: The size of the results as Arrow.}
        suggested_indexes:
          type: array
          description: Indexes that the query can use and its table lacks, as create_index takes them.
          items:
            type: object
            required: [table, column, index_type]
            properties:
              table: {type: string}
              column: {type: string}
              index_type: {type: string}
              distance_type: {type: string}
