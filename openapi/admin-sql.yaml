openapi: 3.1.0
info:
  title: Monodon admin API, SQL
  version: 0.1.0
  description: One SQL statement over Lance and Iceberg tables. It shares the conventions of admin.yaml.
security:
  - key: []
  - bearer: []
paths:
  /api/v1/sql:
    post:
      tags: [SQL]
      summary: Run one statement with the caller's grants. Closing the connection cancels it.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Statement'}
      responses:
        2XX:
          description: >
            The result, as JSON unless Accept names the Arrow stream or CSV. In CSV, text that a spreadsheet would
            run as a formula gets an apostrophe in front.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Result'}
            application/vnd.apache.arrow.stream: {}
            text/csv: {}
        default:
          description: The call failed. The message of a mistake in the statement ends with its line and column.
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
    Statement:
      type: object
      required: [query]
      properties:
        query: {type: string, description: "One statement in DuckDB's dialect."}
        parameters:
          description: An array for ? or $1, or an object for $name.
          oneOf:
            - {type: array, items: {}}
            - {type: object, additionalProperties: true}
        namespace: {type: string, description: The id of the namespace in which a name of one part lies.}
        timeout_ms: {type: integer, description: "Counts if it is shorter than the server's own."}
        max_rows: {type: integer, description: All rows if it is not given. 0 gives a query's columns alone.}
    Result:
      type: object
      required: [columns, rows, elapsed_ms]
      properties:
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
        truncated: {type: boolean, description: Present if there were more rows than max_rows.}
        changed_rows: {type: integer, description: Present after a write.}
        elapsed_ms: {type: number}
    Row:
      type: object
      additionalProperties: {$ref: '#/components/schemas/Value'}
    Value:
      anyOf:
        - type: ['null', boolean, integer, number, string]
        - {type: array, items: {$ref: '#/components/schemas/Value'}}
        - $ref: '#/components/schemas/Row'
