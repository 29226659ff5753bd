openapi: 3.1.0
info:
  title: Monodon admin API, search
  version: 0.1.0
  description: Rows of a Lance table by filter, text, vector or all three. It shares the conventions of admin.yaml.
security:
  - key: []
  - bearer: []
paths:
  /api/v1/tables/{id}/search:
    post:
      tags: [Search]
      summary: Give one page of a search. An empty object gives the table's first rows.
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
        - {name: as, in: query, description: A subject in whose place an administrator looks., schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Search'}
      responses:
        2XX:
          description: The page, as JSON unless Accept names the Arrow stream
          headers:
            x-monodon-version: {description: The version that was searched., schema: {type: integer}}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Page'}
            application/vnd.apache.arrow.stream: {}
        default:
          description: The call failed
          content:
            application/json:
              schema:
                type: object
                required: [code, error]
                properties:
                  code: {type: string}
                  error: {type: string}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: x-api-key}
    bearer: {type: http, scheme: bearer}
  schemas:
    Search:
      type: object
      properties:
        branch: {type: string}
        version: {type: integer, description: The newest if neither it nor tag is given.}
        tag: {type: string}
        columns: {type: array, items: {type: string}, description: All by default.}
        with_row_id: {type: boolean}
        filter: {type: string, description: SQL that is applied before any search.}
        order_by:
          type: array
          description: Only without text and vector. Nulls come last.
          items:
            type: object
            required: [column]
            properties:
              column: {type: string}
              descending: {type: boolean}
        text:
          type: object
          required: [query]
          properties:
            query: {type: string}
            column: {type: string, description: By default every column with a full-text index.}
            match: {type: string, enum: [any, all, phrase], default: any}
        vector:
          type: object
          description: Has exactly one of values, multivector, like and text.
          properties:
            values: {type: array, items: {type: number}}
            multivector: {type: array, items: {type: array, items: {type: number}}}
            like: {type: string, description: "SQL that keeps one row. Its vector is used, and it is left out."}
            text: {type: string, description: Embedded by the model that made the column.}
            column: {type: string}
            metric: {type: string, enum: [l2, cosine, dot, hamming], description: By default the index's.}
            exact: {type: boolean, description: Use no index.}
            probes: {type: integer, minimum: 0}
            refine_factor: {type: integer, minimum: 0}
            effort: {type: integer, minimum: 0, maximum: 4, description: "By default the index's current one. For a further page, that of the first."}
        fusion:
          type: object
          description: Only with both text and vector.
          properties:
            method: {type: string, enum: [rrf, weighted], default: rrf}
            vector_weight: {type: number, minimum: 0, maximum: 1, default: 0.5}
        depth: {type: integer, minimum: 1, description: How many rows a search by vector ranks. By default 100 or limit if that is more.}
        offset: {type: integer, minimum: 0, default: 0}
        limit: {type: integer, minimum: 1, default: 10}
    Page:
      type: object
      required: [version, columns, rows, plan, elapsed_ms]
      properties:
        version: {type: integer}
        columns:
          type: array
          items:
            type: object
            required: [name, type]
            properties:
              name: {type: string}
              type: {type: string}
        rows:
          type: array
          items: {$ref: '#/components/schemas/Row'}
        next_offset: {type: integer, description: Absent when no further page can have rows.}
        effort: {type: integer, description: That of a search by vector.}
        plan: {type: string, description: "What ran, with the rows and time of each step."}
        elapsed_ms: {type: number}
    Row:
      type: object
      additionalProperties: {$ref: '#/components/schemas/Value'}
    Value:
      anyOf:
        - type: ['null', boolean, integer, number, string]
        - {type: array, items: {$ref: '#/components/schemas/Value'}}
        - $ref: '#/components/schemas/Row'
