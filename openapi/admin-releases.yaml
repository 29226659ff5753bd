openapi: 3.1.0
info:
  title: Monodon admin API, releases
  version: 0.1.0
  description: Releases, commits across formats and training reads. It shares the conventions of admin.yaml.
security:
  - key: []
  - bearer: []
paths:
  /api/v1/releases:
    get:
      tags: [Releases]
      summary: List releases, in name order.
      parameters:
        - {name: table, in: query, description: "Only those that pin this table.", schema: {type: string}}
        - {name: after, in: query, description: "The next of the page before.", schema: {type: string}}
        - {name: limit, in: query, description: "From 1 to 1000.", schema: {type: integer}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Releases'}
        default: {$ref: '#/components/responses/Error'}
    post:
      tags: [Releases]
      summary: Pin versions of Lance and Iceberg tables under one name.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewRelease'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Release'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/releases/{name}:
    get:
      tags: [Releases]
      summary: Describe a release.
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Release'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Releases]
      summary: Delete a release and its tags.
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/commit:
    post:
      tags: [Releases]
      summary: Commit to tables of both formats atomically.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Commit'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Committed'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/tables/{id}/epoch:
    post:
      tags: [Training]
      summary: Stream one rank's part of a shuffled epoch.
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Epoch'}
      responses:
        2XX:
          description: Done
          content:
            application/vnd.apache.arrow.stream: {}
        default: {$ref: '#/components/responses/Error'}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: x-api-key}
    bearer: {type: http, scheme: bearer}
  responses:
    Error:
      description: The call failed
      content:
        application/json:
          schema:
            type: object
            required: [code, error]
            properties:
              code: {type: string, examples: [table_not_found]}
              error: {type: string}
  schemas:
    NewRelease:
      type: object
      required: [name, tables]
      properties:
        name: {type: string}
        note: {type: string}
        tables: {type: array, items: {$ref: '#/components/schemas/Wanted'}}
    Wanted:
      type: object
      required: [id]
      properties:
        id: {type: string}
        version: {type: [string, integer], description: "A Lance version or an Iceberg snapshot id; the current one unless given."}
    Release:
      type: object
      required: [name, note, created_by, created, complete, tables]
      properties:
        name: {type: string}
        note: {type: string}
        created_by: {type: string}
        created: {type: string, format: date-time}
        complete: {type: boolean}
        tables: {type: array, items: {$ref: '#/components/schemas/Member'}}
    Member:
      type: object
      required: [id, uuid, kind, version, dropped]
      properties:
        id: {type: string}
        uuid: {type: string}
        kind: {type: string}
        version: {type: string}
        dropped: {type: boolean}
    Releases:
      type: object
      required: [items]
      properties:
        next: {type: string}
        items: {type: array, items: {$ref: '#/components/schemas/Release'}}
    Commit:
      type: object
      required: [changes]
      properties:
        changes: {type: array, items: {$ref: '#/components/schemas/Change'}}
    Change:
      type: object
      required: [id]
      properties:
        id: {type: string}
        upload_id: {type: string, description: An upload in parts to a Lance table.}
        iceberg: {type: object, description: The requirements and updates of an Iceberg commit.}
    Committed:
      type: object
      required: [versions]
      properties:
        versions: {type: object, additionalProperties: {type: integer}, description: The new version of each Lance table.}
    Epoch:
      type: object
      properties:
        version: {type: integer}
        tag: {type: string}
        branch: {type: string}
        columns: {type: array, items: {type: string}}
        filter: {type: string}
        seed: {type: integer}
        epoch: {type: integer}
        rank: {type: integer}
        world_size: {type: integer}
        batch_size: {type: integer}
        start_batch: {type: integer}
        buffer_rows: {type: integer}
        drop_remainder: {type: boolean}
