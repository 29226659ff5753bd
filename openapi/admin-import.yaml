openapi: 3.1.0
info:
  title: Monodon admin API, import and download
  version: 0.1.0
  description: Files into Lance tables, and out of them. It shares the conventions of admin.yaml.
security:
  - key: []
  - bearer: []
paths:
  /api/v1/tables/{id}/import:
    post:
      tags: [Files]
      summary: Make or fill a Lance table from one file or a tar archive of several, in one commit.
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
        - {name: name, in: query, description: "The file's name. Without it the body is a tar archive.", schema: {type: string}}
        - {name: format, in: query, description: "parquet, arrow, jsonl, or files to store each file as a blob. Unless given, the names decide.", schema: {type: string}}
        - {name: mode, in: query, description: "create, append or overwrite; create unless given.", schema: {type: string}}
        - {name: vector, in: query, description: "A column of lists of numbers to store as vectors. It can be repeated.", schema: {type: string}}
      requestBody:
        required: true
        content:
          application/octet-stream: {}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Imported'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/tables/{id}/download:
    post:
      tags: [Files]
      summary: Stream a version of a Lance table as a file, with the bytes of its blobs.
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Download'}
      responses:
        2XX:
          description: Done
          content:
            application/octet-stream: {}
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
    Imported:
      type: object
      required: [version, rows]
      properties:
        version: {type: integer}
        rows: {type: integer}
    Download:
      type: object
      required: [format]
      properties:
        format: {type: string, enum: [parquet, arrow, jsonl]}
        version: {type: integer}
        tag: {type: string}
        branch: {type: string}
        columns: {type: array, items: {type: string}}
        filter: {type: string}
