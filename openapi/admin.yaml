openapi: 3.1.0
info:
  title: Monodon admin API
  version: 0.1.0
  description: >
    The tree of names, with entries of every kind. The other admin-*.yaml files describe the rest of /api/v1 and share
    these conventions. An id is a name's parts joined by dots; a part that holds a dot or a backtick goes in backticks,
    with each backtick doubled; the root is $. A body with an unknown field is refused. A listing takes limit and
    after, and gives items and, if more follow, next.
security:
  - key: []
  - bearer: []
paths:
  /api/v1/entries/{id}:
    get:
      tags: [Entries]
      summary: Describe a namespace, table or view.
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Entry'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/entries/{id}/children:
    get:
      tags: [Entries]
      summary: List what a namespace holds, in name order.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/limit'
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Items'}
        default: {$ref: '#/components/responses/Error'}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: x-api-key}
    bearer: {type: http, scheme: bearer}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
    after: {name: after, in: query, description: The next of the page before., schema: {type: string}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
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
    Kind: {type: string, enum: [namespace, lance_table, iceberg_table, iceberg_view, generic_table]}
    Entry:
      type: object
      required: [id, name, uuid, kind, properties, protected, privileges, restricted]
      properties:
        id: {type: string}
        name: {type: array, items: {type: string}}
        uuid: {type: string}
        kind: {$ref: '#/components/schemas/Kind'}
        properties: {type: object, additionalProperties: {type: string}}
        location: {type: string}
        protected: {type: boolean}
        privileges: {type: array, items: {type: string}, description: Those that the caller holds on all of it.}
        restricted: {type: array, items: {type: string}, description: Those that the caller holds only on some rows or columns.}
    Items:
      type: object
      required: [items]
      properties:
        next: {type: string}
        items:
          type: array
          items:
            type: object
            required: [id, name, kind]
            properties:
              id: {type: string}
              name: {type: string}
              kind: {$ref: '#/components/schemas/Kind'}
