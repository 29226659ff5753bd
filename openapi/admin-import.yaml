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
        - {name: format, in: query, description: "csv, tsv, parquet, arrow, jsonl, webdataset, or files to store each file as a blob. Unless given, the names decide.", schema: {type: string}}
        - {name: mode, in: query, description: "create, append or overwrite; create unless given.", schema: {type: string}}
        - {name: vector, in: query, description: "A column of lists of numbers to store as vectors. It can be repeated.", schema: {type: string}}
        - {name: rename, in: query, description: "OLD=NEW, to give a column another name. It can be repeated.", schema: {type: string}}
        - {name: type, in: query, description: "COLUMN=TYPE, with a type as in a CAST. It can be repeated.", schema: {type: string}}
        - {name: exclude, in: query, description: "A column to leave out. It can be repeated.", schema: {type: string}}
        - {name: separator, in: query, description: "For CSV: one character, or tab.", schema: {type: string}}
        - {name: header, in: query, description: "For CSV: the number of the line with the names, or 0 for none.", schema: {type: integer}}
        - {name: encoding, in: query, description: "For CSV without a byte order mark; UTF-8 unless given.", schema: {type: string}}
        - {name: decimal, in: query, description: "For CSV: the sign before a fraction.", schema: {type: string, enum: [point, comma]}}
        - {name: dates, in: query, description: "For CSV: the order in 03/04/2026.", schema: {type: string, enum: [day-first, month-first]}}
        - {name: "null", in: query, description: "For CSV: a text that stands for null. It can be repeated.", schema: {type: string}}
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
      required: [version, rows, skipped, renamed, notes]
      properties:
        version: {type: integer}
        rows: {type: integer}
        skipped: {type: array, items: {type: string}, description: The first 1000 files that were left out.}
        renamed: {type: object, additionalProperties: {type: string}, description: "By the table's name of a column, the file's."}
        notes: {type: array, items: {type: string}, description: What was guessed and is worth knowing.}
    Download:
      type: object
      required: [format]
      properties:
        format: {type: string, enum: [parquet, arrow, jsonl, csv]}
        version: {type: integer}
        tag: {type: string}
        branch: {type: string}
        columns: {type: array, items: {type: string}}
        filter: {type: string}
