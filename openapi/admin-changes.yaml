openapi: 3.1.0
info:
  title: Monodon admin API, changes
  version: 0.1.0
  description: Feeds, diffs and merges of Lance and Iceberg tables. It shares the conventions of admin.yaml.
security:
  - key: []
  - bearer: []
paths:
  /api/v1/tables/{id}/changes:
    post:
      tags: [Changes]
      summary: Give the rows that differ between two versions.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              description: Has either from or consumer.
              properties:
                from: {$ref: '#/components/schemas/Version'}
                consumer: {type: string, description: "Starts at its position, and does not move it."}
                to: {$ref: '#/components/schemas/Version'}
                columns: {$ref: '#/components/schemas/Selection'}
                filter: {type: string, description: SQL that is applied to each version by itself.}
                limit: {type: integer, minimum: 2, maximum: 100000, default: 1000, description: Not for Arrow.}
                after: {type: string, description: "The next of the page before, which stands for both versions."}
      responses:
        2XX:
          description: One page as JSON, or all the rows if Accept names the Arrow stream
          headers:
            x-monodon-from: {description: As the field from., schema: {type: string}}
            x-monodon-to: {description: As the field to., schema: {type: string}}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Page'}
            application/vnd.apache.arrow.stream: {}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/tables/{id}/diff:
    post:
      tags: [Changes]
      summary: Count what differs between two versions, with the changes of the schema and some of the rows.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [from]
              properties:
                from: {$ref: '#/components/schemas/Version'}
                to: {$ref: '#/components/schemas/Version'}
                columns: {$ref: '#/components/schemas/Selection'}
                filter: {type: string, description: SQL that is applied to each version by itself.}
                samples: {type: integer, minimum: 0, maximum: 100, default: 5, description: Of each kind of change.}
      responses:
        2XX:
          description: The summary
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Diff'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/tables/{id}/consumers:
    get:
      tags: [Changes]
      summary: List the table's consumers, of which it has at most 100.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      responses:
        2XX:
          description: In the order of their names
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Consumer'}}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/tables/{id}/consumers/{name}:
    put:
      tags: [Changes]
      summary: Make a consumer, or move it.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
        - {name: name, in: path, required: true, schema: {type: string, pattern: '^\w[\w.-]{0,127}$'}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [position]
              properties:
                position: {$ref: '#/components/schemas/Version'}
                hold_for: {type: string, format: duration, description: "At most P30D. At first P14D, and then as it was."}
      responses:
        2XX:
          description: The consumer
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Consumer'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
    delete:
      tags: [Changes]
      summary: Delete a consumer.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        '204': {description: Done}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/tables/{id}/merge:
    post:
      tags: [Changes]
      summary: Start a job that merges a branch into main. Its result is a MergeResult.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [from_branch]
              properties:
                from_branch: {type: string}
                from_version: {type: [integer, string], description: The branch's newest by default.}
                on_conflict: {type: string, enum: [main, branch], description: Which side wins a row that both changed.}
                checks:
                  type: array
                  maxItems: 32
                  items: {type: string}
                  description: Queries that must give no row. They find the table as the merge would leave it.
                dry_run: {type: boolean}
      responses:
        2XX: {$ref: 'admin-maintenance.yaml#/components/responses/Job'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: x-api-key}
    bearer: {type: http, scheme: bearer}
  schemas:
    Version:
      description: A version or snapshot id, 0 for no rows, a tag, a release, a branch, or a Lance branch@version.
      anyOf:
        - type: [integer, string]
        - type: object
          description: Has one field, or both branch and version.
          properties:
            version: {type: [integer, string]}
            tag: {type: string}
            branch: {type: string}
            release: {type: string}
    Selection:
      type: array
      items: {type: string}
      description: Top-level columns or the row id. A row has changed only if it differs in one. By default all columns.
    Columns:
      type: array
      description: The last is _change_type.
      items:
        type: object
        required: [name, type]
        properties: {name: {type: string}, type: {type: string}}
    Column:
      type: object
      required: [name, type, nullable]
      properties: {name: {type: string}, type: {type: string}, nullable: {type: boolean}}
    SchemaChanges:
      type: array
      items:
        type: object
        required: [change]
        properties:
          change: {type: string, enum: [added, dropped, renamed, widened, replaced]}
          before: {$ref: '#/components/schemas/Column'}
          after: {$ref: '#/components/schemas/Column'}
    Page:
      type: object
      required: [from, to, schema_changes, columns, rows]
      properties:
        from: {type: string}
        to: {type: string, description: What to send as from next time.}
        schema_changes: {$ref: '#/components/schemas/SchemaChanges'}
        columns: {$ref: '#/components/schemas/Columns'}
        rows: {type: array, items: {$ref: '#/components/schemas/Row'}}
        next: {type: string, description: Absent when no further page can have rows.}
    Counts:
      type: object
      required: [inserted, updated, deleted]
      properties: {inserted: {type: integer}, updated: {type: integer}, deleted: {type: integer}}
    Diff:
      type: object
      required: [from, to, schema_changes, columns, samples, counts]
      properties:
        from: {type: string}
        to: {type: string}
        schema_changes: {$ref: '#/components/schemas/SchemaChanges'}
        columns: {$ref: '#/components/schemas/Columns'}
        samples: {type: array, items: {$ref: '#/components/schemas/Row'}, description: Without the blob columns.}
        counts: {$ref: '#/components/schemas/Counts'}
    Consumer:
      type: object
      required: [name, position, hold_for, owner, updated]
      properties:
        name: {type: string}
        position: {type: string}
        hold_for: {type: string, format: duration}
        owner: {type: string}
        updated: {type: string, format: date-time}
    MergeResult:
      type: object
      required: [status, read, counts, added_columns, conflict_count, conflicts, refusals, failed_checks]
      properties:
        status: {type: string, enum: [merged, ready, up_to_date, refused, conflicts, checks_failed]}
        read:
          type: object
          description: The versions that it compared.
          properties: {base: {type: string}, main: {type: string}, branch: {type: string}}
        version: {type: string, description: The one that it made.}
        counts: {$ref: '#/components/schemas/Counts'}
        added_columns: {type: array, items: {type: string}}
        conflict_count: {type: integer}
        conflicts:
          type: array
          maxItems: 100
          items:
            type: object
            required: [main, branch, row]
            properties:
              main: {type: string, enum: [insert, update, delete]}
              branch: {type: string, enum: [insert, update, delete]}
              row: {$ref: '#/components/schemas/Row'}
        refusals:
          type: array
          items:
            type: object
            required: [reason, message]
            properties:
              reason: {type: string, enum: [not_from_main, merged_before, column_dropped, column_changed, no_row_ids]}
              message: {type: string}
        failed_checks:
          type: array
          items:
            type: object
            required: [check, message]
            properties: {check: {type: integer, description: "Its number, from 1."}, message: {type: string}}
    Row:
      type: object
      additionalProperties: {$ref: '#/components/schemas/Value'}
    Value:
      anyOf:
        - type: ['null', boolean, integer, number, string]
        - {type: array, items: {$ref: '#/components/schemas/Value'}}
        - $ref: '#/components/schemas/Row'
