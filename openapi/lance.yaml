openapi: 3.1.0
info:
  title: Monodon Lance API
  version: 0.1.0
  description: >
    The Lance Namespace REST protocol and the LanceDB remote protocol, on one set of routes. A trailing slash selects
    the LanceDB SDK's reply shapes and statuses. The header x-lancedb-database makes ids relative to that top-level
    namespace. Modes ignore case and underscores. Any other route under /v1 answers 406. The SDK's reads are answered
    with the header x-lancedb-query-snapshot, and a read that sends it back is refused on any other version.
security:
  - key: []
  - bearer: []
paths:
  /v1/namespace/{id}/create:
    post:
      tags: [Namespaces]
      summary: Create a namespace. Overwrite replaces only an empty one.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                mode: {type: string, enum: [create, exist_ok, overwrite]}
                properties: {$ref: '#/components/schemas/Properties'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Namespace'}
        default: {$ref: '#/components/responses/Error'}
  /v1/namespace/{id}/describe:
    post:
      tags: [Namespaces]
      summary: Read a namespace's properties.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Empty'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Namespace'}
        default: {$ref: '#/components/responses/Error'}
  /v1/namespace/{id}/exists:
    post:
      tags: [Namespaces]
      summary: Answer 200 or 404.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Empty'}
      responses:
        2XX:
          description: Done
        default: {$ref: '#/components/responses/Error'}
  /v1/namespace/{id}/drop:
    post:
      tags: [Namespaces]
      summary: Drop a namespace. A cascade refuses a tree with tables of other formats.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                mode: {type: string, enum: [fail, skip]}
                behavior: {type: string, enum: [restrict, cascade]}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Namespace'}
        default: {$ref: '#/components/responses/Error'}
  /v1/namespace/{id}/list:
    get:
      tags: [Namespaces]
      summary: List child namespaces by name.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: page_token, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                properties: {namespaces: {type: array, items: {type: string}}, page_token: {type: string}}
                required: [namespaces]
        default: {$ref: '#/components/responses/Error'}
  /v1/namespace/{id}/table/list:
    get:
      tags: [Namespaces]
      summary: List the Lance tables of a namespace by name.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: page_token, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer}}
        - {name: include_declared, in: query, schema: {type: boolean}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tables'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table:
    get:
      tags: [Namespaces]
      summary: List Lance tables at every depth. With a trailing slash, list only the database's own.
      parameters:
        - {name: page_token, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer}}
        - {name: include_declared, in: query, schema: {type: boolean}}
        - {name: delimiter, in: query, schema: {type: string}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tables'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/create:
    post:
      tags: [Tables]
      summary: Create a table from rows. Overwrite keeps the earlier versions.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: mode, in: query, schema: {type: string, enum: [create, exist_ok, overwrite]}}
        - {name: properties, in: query, schema: {type: string}}
        - {name: storage_options, in: query, schema: {type: string}}
      requestBody:
        content:
          application/vnd.apache.arrow.stream: {}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Table'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/declare:
    post:
      tags: [Tables]
      summary: Give a name a location for a native client to write.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Declaration'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Table'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/register:
    post:
      tags: [Tables]
      summary: Name an existing dataset under a storage root.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                location: {type: string}
                mode: {type: string, enum: [create, overwrite]}
                properties: {$ref: '#/components/schemas/Properties'}
              required: [location]
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Table'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/clone:
    post:
      tags: [Tables]
      summary: Create a table that shares another's files.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                source_location: {type: string}
                source_version: {type: integer}
                source_tag: {type: string}
                is_shallow: {type: boolean}
              required: [source_location]
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Table'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/describe:
    post:
      tags: [Tables]
      summary: Describe a table at its latest version, a version or a tag.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: with_table_uri, in: query, schema: {type: boolean}}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties: {version: {type: integer}, tag: {type: string}, branch: {type: string}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Description'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/exists:
    post:
      tags: [Tables]
      summary: Answer 200 or 404.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {version: {type: integer}}}
      responses:
        2XX:
          description: Done
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/stats:
    post:
      tags: [Tables]
      summary: Count rows, bytes and fragments.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {version: {type: integer}, branch: {type: string}}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                properties:
                  total_bytes: {type: integer, description: Of data files and index files.}
                  num_rows: {type: integer}
                  num_deleted_rows: {type: integer}
                  num_indices: {type: integer}
                  fragment_stats:
                    type: object
                    properties:
                      num_fragments: {type: integer}
                      num_small_fragments: {type: integer}
                      lengths: {type: object, additionalProperties: {type: integer}}
                    required: [num_fragments, num_small_fragments, lengths]
                required: [total_bytes, num_rows, num_indices, fragment_stats]
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/get_lsm_write_spec:
    post:
      tags: [Tables]
      summary: Say that the table takes no LSM writes, or answer 406 if another writer has turned them on.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {type: object, properties: {lsm_write_spec: {type: 'null'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/get_rte_spec:
    post:
      tags: [Tables]
      summary: The same as get_lsm_write_spec, under its name from LanceDB 0.41.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {type: object, properties: {rte_spec: {type: 'null'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/rename:
    post:
      tags: [Tables]
      summary: Rename or move a table. No file moves.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                new_table_name: {type: string}
                new_namespace_id: {type: array, items: {type: string}}
                new_namespace: {type: array, items: {type: string}}
              required: [new_table_name]
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Empty'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/drop:
    post:
      tags: [Tables]
      summary: Drop a table and delete its files, unless it was registered or a clone needs them.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Removed'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/deregister:
    post:
      tags: [Tables]
      summary: Drop a table and leave its files.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Empty'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Removed'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/query:
    post:
      tags: [Reads]
      summary: Scan, filter or search. The reply is an Arrow file, unless the Accept header asks for a stream.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Query'}
      responses:
        2XX:
          description: Done
          content:
            application/vnd.apache.arrow.stream: {}
            application/vnd.apache.arrow.file: {}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/count_rows:
    post:
      tags: [Reads]
      summary: Count the rows that a filter keeps.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties: {predicate: {type: string}, version: {type: integer}, branch: {type: string}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {type: integer}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/explain_plan:
    post:
      tags: [Reads]
      summary: Show a query's plan.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties: {query: {$ref: '#/components/schemas/Query'}, branch: {type: string}}
              required: [query]
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {type: string}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/analyze_plan:
    post:
      tags: [Reads]
      summary: Run a query and show its plan with rows and times.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Query'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {type: string}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/fetch_blobs:
    post:
      tags: [Reads]
      summary: Read whole blobs, one row for each id.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                column: {type: string}
                row_ids: {type: array, items: {type: integer}}
                version: {type: integer}
                branch: {type: string}
              required: [column, row_ids]
      responses:
        2XX:
          description: Done
          content:
            application/vnd.apache.arrow.stream: {}
            application/vnd.apache.arrow.file: {}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/blob/{column}/{row_id}/bytes:
    get:
      tags: [Reads]
      summary: Read a blob, or the one range of it that the Range header names. A null is a 204.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: column, in: path, required: true, schema: {type: string}}
        - {name: row_id, in: path, required: true, schema: {type: integer}}
        - {name: version, in: query, schema: {type: integer}}
        - {name: branch, in: query, schema: {type: string}}
      responses:
        2XX:
          description: Done
          content:
            application/octet-stream: {}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/insert:
    post:
      tags: [Writes]
      summary: Append or overwrite rows, or send one part of an upload.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: mode, in: query, schema: {type: string, enum: [append, overwrite]}}
        - {name: branch, in: query, schema: {type: string}}
        - {name: upload_id, in: query, schema: {type: string}}
        - {name: upload_part_id, in: query, schema: {type: string}}
      requestBody:
        content:
          application/vnd.apache.arrow.stream: {}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                properties:
                  version: {type: integer}
                  num_inserted_rows: {type: integer}
                  transaction_id: {type: string}
                required: [version]
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/multipart_write/create:
    post:
      tags: [Writes]
      summary: Start an insert in parts.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: branch, in: query, schema: {type: string}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {type: object, properties: {upload_id: {type: string}}, required: [upload_id]}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/multipart_write/complete:
    post:
      tags: [Writes]
      summary: Commit all parts as one version.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: upload_id, in: query, required: true, schema: {type: string}}
        - {name: branch, in: query, schema: {type: string}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Committed'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/multipart_write/abort:
    post:
      tags: [Writes]
      summary: Delete all parts.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: upload_id, in: query, required: true, schema: {type: string}}
        - {name: branch, in: query, schema: {type: string}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Empty'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/merge_insert:
    post:
      tags: [Writes]
      summary: Update, insert and delete rows by key.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: 'on', in: query, required: true, schema: {type: array, items: {type: string}}}
        - {name: when_matched_update_all, in: query, schema: {type: boolean}}
        - {name: when_matched_update_all_filt, in: query, schema: {type: string}}
        - {name: when_not_matched_insert_all, in: query, schema: {type: boolean}}
        - {name: when_not_matched_by_source_delete, in: query, schema: {type: boolean}}
        - {name: when_not_matched_by_source_delete_filt, in: query, schema: {type: string}}
        - {name: timeout, in: query, schema: {type: string}}
        - {name: branch, in: query, schema: {type: string}}
      requestBody:
        content:
          application/vnd.apache.arrow.stream: {}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                properties:
                  version: {type: integer}
                  transaction_id: {type: string}
                  num_inserted_rows: {type: integer}
                  num_updated_rows: {type: integer}
                  num_deleted_rows: {type: integer}
                  num_rows: {type: integer}
                  num_attempts: {type: integer}
                required: [version, num_inserted_rows, num_updated_rows, num_deleted_rows, num_rows, num_attempts]
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/update:
    post:
      tags: [Writes]
      summary: Set columns to expressions. Sent again with the same x-request-id, it applies once.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                updates: {type: array, items: {type: array, items: {type: string}}}
                predicate: {type: string}
                branch: {type: string}
              required: [updates]
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                properties:
                  version: {type: integer}
                  transaction_id: {type: string}
                  updated_rows: {type: integer, description: Left out with a trailing slash.}
                  rows_updated: {type: integer}
                required: [version, rows_updated]
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/delete:
    post:
      tags: [Writes]
      summary: Delete the rows that a filter keeps.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties: {predicate: {type: string}, branch: {type: string}}
              required: [predicate]
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                properties:
                  version: {type: integer}
                  transaction_id: {type: string}
                  num_deleted_rows: {type: integer}
                required: [version, num_deleted_rows]
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/add_columns:
    post:
      tags: [Columns]
      summary: Add columns from expressions, or null columns from an Arrow schema.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: branch, in: query, schema: {type: string}}
      requestBody:
        content:
          application/vnd.apache.arrow.stream: {}
          application/json:
            schema:
              type: object
              properties:
                new_columns:
                  type: array
                  items:
                    type: object
                    properties:
                      name: {type: string}
                      expression: {type: string, description: Evaluated once.}
                      computed: {type: string, description: In place of an expression; kept up to date.}
                    required: [name]
                branch: {type: string}
              required: [new_columns]
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Committed'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/backfill_column:
    post:
      tags: [Derived data]
      summary: Fill the branch's computed columns now, and try failed rows again.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                column: {type: string}
                branch: {type: string}
              required: [column]
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                properties:
                  job_id: {type: string}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/errors:
    post:
      tags: [Derived data]
      summary: List the rows that backfills and refreshes could not compute.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                job_id: {type: string}
                column: {type: string}
                limit: {type: integer}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                properties:
                  records: {type: array, items: {type: object}}
                  fragments: {type: array, items: {type: object}}
                  truncated: {type: boolean}
        default: {$ref: '#/components/responses/Error'}
  /v1/materialized_view/{id}/create:
    post:
      tags: [Derived data]
      summary: Make a materialized view.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                query: {type: string, description: 'SQL, from the SDK.'}
                source_query: {type: string, description: 'SQL, in place of query.'}
                kind: {type: string, enum: [query]}
                with_no_data: {type: boolean, description: True by default with source_query.}
                auto_refresh: {type: boolean}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                properties:
                  job_id: {type: string}
                  version: {type: integer}
        default: {$ref: '#/components/responses/Error'}
  /v1/materialized_view/{id}/describe:
    post:
      tags: [Derived data]
      summary: Show a view's query.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                properties:
                  query: {type: string}
                  source_table: {type: string}
        default: {$ref: '#/components/responses/Error'}
  /v1/materialized_view/{id}/refresh:
    post:
      tags: [Derived data]
      summary: Bring a view in step with its source.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                full: {type: boolean}
                source_version: {type: integer}
                src_version: {type: integer, description: The same as source_version.}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                properties:
                  job_id: {type: string}
        default: {$ref: '#/components/responses/Error'}
  /v1/materialized_view/{id}/drop:
    post:
      tags: [Derived data]
      summary: Drop a table that is a view.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
        default: {$ref: '#/components/responses/Error'}
  /v1/namespace/{id}/materialized_view/list:
    get:
      tags: [Derived data]
      summary: List a namespace's views.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                properties:
                  views: {type: array, items: {type: string}}
                  page_token: {type: string}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/alter_columns:
    post:
      tags: [Columns]
      summary: Rename or cast columns, or change whether they may be null.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                alterations:
                  type: array
                  items:
                    type: object
                    properties:
                      path: {type: string}
                      rename: {type: string}
                      nullable: {type: boolean}
                      data_type: {$ref: '#/components/schemas/Type'}
                    required: [path]
                branch: {type: string}
              required: [alterations]
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Committed'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/drop_columns:
    post:
      tags: [Columns]
      summary: Drop columns.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties: {columns: {type: array, items: {type: string}}, branch: {type: string}}
              required: [columns]
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Committed'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/update_field_metadata:
    post:
      tags: [Columns]
      summary: Edit columns' metadata. A null removes its key.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                updates:
                  type: array
                  items:
                    type: object
                    properties:
                      path: {type: string}
                      metadata: {type: object, additionalProperties: {type: [string, 'null']}}
                      replace: {type: boolean}
                    required: [path, metadata]
                branch: {type: string}
              required: [updates]
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                properties:
                  version: {type: integer}
                  transaction_id: {type: string}
                  fields: {type: object, additionalProperties: {$ref: '#/components/schemas/Properties'}}
                required: [version, fields]
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/schema_metadata/update:
    post:
      tags: [Columns]
      summary: Replace the schema's metadata.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: branch, in: query, schema: {type: string}}
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Properties'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Properties'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/version/list:
    post:
      tags: [Versions]
      summary: List the versions in storage.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: page_token, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer}}
        - {name: descending, in: query, schema: {type: boolean}}
        - {name: branch, in: query, schema: {type: string}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                properties:
                  versions: {type: array, items: {$ref: '#/components/schemas/Version'}}
                  page_token: {type: string}
                required: [versions]
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/version/describe:
    post:
      tags: [Versions]
      summary: Find the manifest of a version.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {version: {type: integer}, branch: {type: string}}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/OneVersion'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/version/create:
    post:
      tags: [Versions]
      summary: Commit a native client's staged manifest as the next version.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewVersion'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/OneVersion'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/version/delete:
    post:
      tags: [Versions]
      summary: Delete manifests, except the latest and those that tags and branches need. An end of -1 is no end.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/VersionRanges'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Deleted'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/restore:
    post:
      tags: [Versions]
      summary: Make an earlier version's content the latest.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties: {version: {type: integer}, branch: {type: string}}
              required: [version]
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Committed'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/version/batch-create:
    post:
      tags: [Versions]
      summary: Commit staged manifests of several tables, all or none.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties: {entries: {type: array, items: {$ref: '#/components/schemas/NewVersion'}}}
              required: [entries]
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                properties: {versions: {type: array, items: {$ref: '#/components/schemas/Version'}}}
                required: [versions]
        default: {$ref: '#/components/responses/Error'}
  /v1/table/batch-commit:
    post:
      tags: [Versions]
      summary: Apply operations on several tables, all or none.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                operations:
                  type: array
                  items:
                    type: object
                    properties:
                      declare_table: {$ref: '#/components/schemas/Declaration'}
                      create_table_version: {$ref: '#/components/schemas/NewVersion'}
                      delete_table_versions: {$ref: '#/components/schemas/VersionRanges'}
                      deregister_table:
                        type: object
                        properties: {id: {type: array, items: {type: string}}}
                        required: [id]
              required: [operations]
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      properties:
                        declare_table: {$ref: '#/components/schemas/Table'}
                        create_table_version: {$ref: '#/components/schemas/OneVersion'}
                        delete_table_versions: {$ref: '#/components/schemas/Deleted'}
                        deregister_table: {$ref: '#/components/schemas/Removed'}
                required: [results]
        default: {$ref: '#/components/responses/Error'}
  /v1/transaction/{id}/describe:
    post:
      tags: [Versions]
      summary: Describe a transaction. Its id is the table's, then a transaction_id or a version.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: branch, in: query, schema: {type: string}}
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Empty'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Transaction'}
        default: {$ref: '#/components/responses/Error'}
  /v1/transaction/{id}/alter:
    post:
      tags: [Versions]
      summary: Edit a transaction's properties.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: branch, in: query, schema: {type: string}}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                actions:
                  type: array
                  items:
                    type: object
                    properties:
                      setStatusAction: {type: object, properties: {status: {type: string}}, required: [status]}
                      setPropertyAction:
                        type: object
                        properties:
                          key: {type: string}
                          value: {type: string}
                          mode: {type: string, enum: [overwrite, skip, fail]}
                        required: [key, value]
                      unsetPropertyAction:
                        type: object
                        properties: {key: {type: string}, mode: {type: string, enum: [skip, fail]}}
                        required: [key]
              required: [actions]
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Transaction'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/tags/list:
    post:
      tags: [Refs]
      summary: List tags. With a trailing slash the reply is the bare map.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: page_token, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tags'}
        default: {$ref: '#/components/responses/Error'}
    get:
      tags: [Refs]
      summary: List tags, as pylance asks before 14.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: page_token, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tags'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/tags/version:
    post:
      tags: [Refs]
      summary: Read a tag.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TagName'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tag'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/tags/create:
    post:
      tags: [Refs]
      summary: Name a version.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TagTarget'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Empty'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/tags/update:
    post:
      tags: [Refs]
      summary: Point a tag at another version.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TagTarget'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Empty'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/tags/delete:
    post:
      tags: [Refs]
      summary: Delete a tag.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TagName'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Empty'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/branches/list:
    post:
      tags: [Refs]
      summary: List branches.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: page_token, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                properties:
                  branches:
                    type: object
                    additionalProperties:
                      type: object
                      properties:
                        parentBranch: {type: [string, 'null']}
                        parentVersion: {type: integer}
                        createAt: {type: integer}
                        manifestSize: {type: integer}
                      required: [parentVersion, createAt, manifestSize]
                  page_token: {type: string}
                required: [branches]
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/branches/create:
    post:
      tags: [Refs]
      summary: Start a branch from a version of another.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties: {name: {type: string}, from_branch: {type: string}, from_version: {type: integer}}
              required: [name]
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Empty'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/branches/delete:
    post:
      tags: [Refs]
      summary: Delete a branch that no other branch, tag or clone needs.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {name: {type: string}}, required: [name]}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Empty'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/branches/diff:
    post:
      tags: [Refs]
      summary: Compare a branch with main, and say what would stop a cherry-pick. Only in the SDK.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {from_branch: {type: string}}, required: [from_branch]}
      responses:
        2XX:
          description: The comparison
          content:
            application/json:
              schema: {$ref: '#/components/schemas/BranchDiff'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/branches/cherry_pick:
    post:
      tags: [Refs]
      summary: Merge a branch's rows and added columns into main. Only in the SDK.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties: {from_branch: {type: string}, dry_run: {type: boolean}}
              required: [from_branch]
      responses:
        2XX:
          description: It has been merged, or this was a dry run
          content:
            application/json:
              schema: {$ref: '#/components/schemas/CherryPick'}
        '409':
          description: Nothing has changed, for the reasons in the diff's errors
          content:
            application/json:
              schema: {$ref: '#/components/schemas/CherryPick'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/create_index:
    post:
      tags: [Indexes]
      summary: Start a job that builds an index. The reply waits up to two seconds for it to end.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/IndexRequest'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/JobId'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/create_scalar_index:
    post:
      tags: [Indexes]
      summary: The same, for scalar kinds only.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/IndexRequest'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/JobId'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/index/list:
    post:
      tags: [Indexes]
      summary: List a version's indexes.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                branch: {type: string}
                version: {type: integer}
                page_token: {type: string}
                limit: {type: integer}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Indexes'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/index/{name}/stats:
    post:
      tags: [Indexes]
      summary: Count an index's rows. While a replacement builds, all count as unindexed.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: name, in: path, required: true, schema: {type: string}}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                branch: {type: string}
                version: {type: integer}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/IndexStatistics'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/index/{name}/prewarm:
    post:
      tags: [Indexes]
      summary: Load an index into the cache of the replica that answers.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: name, in: path, required: true, schema: {type: string}}
        - {name: branch, in: query, schema: {type: string}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Empty'}
        default: {$ref: '#/components/responses/Error'}
  /v1/table/{id}/index/{name}/drop:
    post:
      tags: [Indexes]
      summary: Remove an index, and cancel its builds.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/delimiter'
        - {name: name, in: path, required: true, schema: {type: string}}
        - {name: branch, in: query, schema: {type: string}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {type: object, properties: {version: {type: integer}, transaction_id: {type: string}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/jobs/describe:
    post:
      tags: [Jobs]
      summary: Read a job's state and progress.
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/JobId'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Job'}
        default: {$ref: '#/components/responses/Error'}
  /v1/jobs/list:
    post:
      tags: [Jobs]
      summary: List jobs, newest first. A page may be short and still have a token.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                page_token: {type: string}
                limit: {type: integer}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Jobs'}
        default: {$ref: '#/components/responses/Error'}
  /v1/jobs/cancel:
    post:
      tags: [Jobs]
      summary: Cancel a job, unless it has ended or is committing.
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/JobId'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {type: object}
        default: {$ref: '#/components/responses/Error'}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: x-api-key}
    bearer: {type: http, scheme: bearer}
  parameters:
    id:
      name: id
      in: path
      required: true
      description: Names from the root, joined by the delimiter. The delimiter alone is the root.
      schema: {type: string}
    delimiter: {name: delimiter, in: query, schema: {type: string, default: $}}
  responses:
    Error:
      description: The cause, with the Lance Namespace error code
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Error'}
  schemas:
    Error: {type: object, properties: {error: {type: string}, code: {type: integer}}, required: [error, code]}
    Properties: {type: object, additionalProperties: {type: string}}
    BranchColumn:
      type: object
      properties: {name: {type: string}, dataType: {type: string}, nullable: {type: boolean}}
    BranchIndex:
      type: object
      properties:
        indexName: {type: string}
        indexType: {type: string}
        status: {type: string}
        columns: {type: array, items: {type: string}}
    BranchDiff:
      type: object
      properties:
        fromBranch: {type: string}
        parentVersion: {type: integer}
        mainVersion: {type: integer}
        branchVersion: {type: integer}
        baseMoved: {type: boolean}
        rowCountMain: {type: integer}
        rowCountBranch: {type: integer}
        rowSummary:
          type: object
          properties:
            unchanged: {type: integer}
            newOnBase: {type: integer, description: Rows that only main has.}
            newOnBranch: {type: integer, description: Rows that only the branch has.}
            inputsChanged: {type: integer, description: Rows that differ in a column that both have.}
            staleRecompute: {type: integer, description: "Always 0, since a stale computed value is null here."}
            deltaAvailable: {type: boolean}
        addedColumns: {type: array, items: {$ref: '#/components/schemas/BranchColumn'}}
        removedColumns: {type: array, items: {$ref: '#/components/schemas/BranchColumn'}}
        changedColumns:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              main: {$ref: '#/components/schemas/BranchColumn'}
              branch: {$ref: '#/components/schemas/BranchColumn'}
        addedIndexes: {type: array, items: {$ref: '#/components/schemas/BranchIndex'}}
        removedIndexes: {type: array, items: {$ref: '#/components/schemas/BranchIndex'}}
        errors:
          type: array
          items: {type: object, properties: {code: {type: string}, message: {type: string}}}
    CherryPick:
      type: object
      properties:
        status: {type: string, enum: [ready, cherryPicked, failed]}
        diff: {$ref: '#/components/schemas/BranchDiff'}
        preview: {type: object, properties: {promotedColumns: {type: array, items: {type: string}}}}
        mainVersionAfter: {type: integer}
    Namespace:
      type: object
      properties: {properties: {$ref: '#/components/schemas/Properties'}}
      required: [properties]
    Tables:
      type: object
      properties: {tables: {type: array, items: {type: string}}, page_token: {type: string}}
      required: [tables]
    Table:
      type: object
      properties:
        location: {type: string}
        managed_versioning: {type: boolean}
        storage_options: {$ref: '#/components/schemas/Properties'}
        properties: {$ref: '#/components/schemas/Properties'}
        version: {type: integer}
      required: [location, managed_versioning, properties]
    Description:
      type: object
      properties:
        location: {type: string}
        managed_versioning: {type: boolean}
        storage_options: {$ref: '#/components/schemas/Properties'}
        properties: {$ref: '#/components/schemas/Properties'}
        is_only_declared: {type: boolean}
        table_uri: {type: string}
        table: {type: string}
        namespace: {type: array, items: {type: string}}
        version: {type: integer}
        schema:
          type: object
          properties:
            fields: {type: array, items: {$ref: '#/components/schemas/Field'}}
            metadata: {$ref: '#/components/schemas/Properties'}
          required: [fields]
        metadata: {$ref: '#/components/schemas/Properties'}
        stats:
          type: object
          properties: {num_fragments: {type: integer}, num_deleted_rows: {type: integer}}
          required: [num_fragments, num_deleted_rows]
      required: [location, managed_versioning, properties, is_only_declared]
    Field:
      type: object
      properties:
        name: {type: string}
        nullable: {type: boolean}
        type: {$ref: '#/components/schemas/Type'}
        metadata: {$ref: '#/components/schemas/Properties'}
      required: [name, nullable, type]
    Type:
      type: object
      properties:
        type: {type: string}
        length: {type: integer}
        fields: {type: array, items: {$ref: '#/components/schemas/Field'}}
      required: [type]
    Removed:
      type: object
      properties:
        id: {type: array, items: {type: string}}
        location: {type: string}
        properties: {$ref: '#/components/schemas/Properties'}
      required: [id, location, properties]
    Committed:
      type: object
      properties: {version: {type: integer}, transaction_id: {type: string}}
      required: [version]
    Version:
      type: object
      properties:
        version: {type: integer}
        manifest_path: {type: string}
        manifest_size: {type: integer}
        timestamp_millis: {type: integer}
        metadata: {$ref: '#/components/schemas/Properties'}
      required: [version, manifest_path, manifest_size, timestamp_millis]
    OneVersion: {type: object, properties: {version: {$ref: '#/components/schemas/Version'}}, required: [version]}
    NewVersion:
      type: object
      properties:
        id: {type: array, items: {type: string}}
        version: {type: integer}
        manifest_path: {type: string}
        branch: {type: string}
        rebase:
          type: boolean
          description: >
            Monodon's own, and not for batches. If the version is taken, the server rebases the manifest's transaction
            and commits that, once however often it is sent. The reply names the version that it made.
      required: [version, manifest_path]
    Declaration:
      type: object
      properties:
        id: {type: array, items: {type: string}}
        location: {type: string}
        properties: {$ref: '#/components/schemas/Properties'}
    VersionRanges:
      type: object
      properties:
        id: {type: array, items: {type: string}}
        ranges:
          type: array
          items:
            type: object
            properties: {start_version: {type: integer}, end_version: {type: integer}}
            required: [start_version, end_version]
        branch: {type: string}
      required: [ranges]
    Deleted: {type: object, properties: {deleted_count: {type: integer}}, required: [deleted_count]}
    Tag:
      type: object
      properties: {version: {type: integer}, manifestSize: {type: integer}, branch: {type: [string, 'null']}}
      required: [version, manifestSize]
    TagTarget:
      type: object
      properties: {tag: {type: string}, version: {type: integer}, branch: {type: string}}
      required: [tag, version]
    TagName: {type: object, properties: {tag: {type: string}}, required: [tag]}
    Transaction:
      type: object
      properties: {status: {type: string}, properties: {$ref: '#/components/schemas/Properties'}}
      required: [status, properties]
    Empty: {type: object}
    Query:
      type: object
      properties:
        k: {type: integer}
        offset: {type: integer}
        filter: {type: string}
        prefilter: {type: boolean}
        with_row_id: {type: boolean}
        columns: {$ref: '#/components/schemas/Columns'}
        vector: {$ref: '#/components/schemas/Vectors'}
        vector_column: {type: string}
        distance_type: {type: string, enum: [l2, cosine, dot, hamming]}
        lower_bound: {type: number}
        upper_bound: {type: number}
        nprobes: {type: integer, minimum: 0, description: Partitions to search. Only 20 may be raised.}
        minimum_nprobes: {type: integer, minimum: 0}
        maximum_nprobes: {type: integer, minimum: 0, description: 0 sets no cap.}
        refine_factor: {type: integer, minimum: 0, description: Candidates measured exactly for each result.}
        ef: {type: integer, minimum: 0, description: The width of the beam in an HNSW graph.}
        bypass_vector_index: {type: boolean}
        fast_search: {type: boolean, description: Pass over rows that have not joined the index.}
        full_text_query: {$ref: '#/components/schemas/FullText'}
        order_by:
          type: array
          items:
            type: object
            properties: {column_name: {type: string}, ascending: {type: boolean}, nulls_first: {type: boolean}}
            required: [column_name]
        version: {type: integer}
        branch: {type: string}
    FullText:
      type: object
      description: Exactly one of `query`, `string_query` and `structured_query`. Results carry `_score`.
      properties:
        query:
          oneOf: [{type: string}, {$ref: '#/components/schemas/TextQuery'}]
        columns: {type: array, items: {type: string}}
        string_query:
          type: object
          properties: {query: {type: string}, columns: {type: array, items: {type: string}}}
          required: [query]
        structured_query:
          type: object
          properties: {query: {$ref: '#/components/schemas/TextQuery'}}
          required: [query]
    TextQuery:
      type: object
      description: Exactly one of the properties.
      properties:
        match: {$ref: '#/components/schemas/TextMatch'}
        phrase:
          type: object
          properties: {column: {type: string}, terms: {type: string}, slop: {type: integer}}
          required: [terms]
        boost:
          type: object
          properties:
            positive: {$ref: '#/components/schemas/TextQuery'}
            negative: {$ref: '#/components/schemas/TextQuery'}
            negative_boost: {type: number}
          required: [positive, negative]
        multi_match:
          type: object
          properties:
            match_queries: {type: array, items: {$ref: '#/components/schemas/TextMatch'}}
            query: {type: string}
            columns: {type: array, items: {type: string}}
            boost: {type: array, items: {type: number}}
        boolean:
          type: object
          properties:
            must: {type: array, items: {$ref: '#/components/schemas/TextQuery'}}
            should: {type: array, items: {$ref: '#/components/schemas/TextQuery'}}
            must_not: {type: array, items: {$ref: '#/components/schemas/TextQuery'}}
    TextMatch:
      type: object
      properties:
        column: {type: string}
        terms: {type: string}
        operator: {type: string, enum: [And, Or]}
        boost: {type: number}
        fuzziness: {type: integer, minimum: 0, maximum: 3}
        max_expansions: {type: integer, minimum: 0, maximum: 1000}
        prefix_length: {type: integer, minimum: 0}
      required: [terms]
    Columns:
      anyOf:
        - {type: array, items: {type: string}}
        - {type: object, additionalProperties: {type: string}}
        - {type: object, properties: {column_names: {type: array, items: {type: string}}, column_aliases: {type: object, additionalProperties: {type: string}}}}
    Vectors:
      anyOf:
        - {type: array, items: {type: number}}
        - {type: array, items: {type: array, items: {type: number}}}
        - {type: object, properties: {single_vector: {type: array, items: {type: number}}, multi_vector: {type: array, items: {type: array, items: {type: number}}}}}
    Tags:
      anyOf:
        - {type: object, properties: {tags: {type: object, additionalProperties: {$ref: '#/components/schemas/Tag'}}, page_token: {type: string}}, required: [tags]}
        - {type: object, additionalProperties: {$ref: '#/components/schemas/Tag'}}
    IndexRequest:
      type: object
      description: Other fields are the parameters of the kind, as docs/indexes.md lists them.
      required: [column, index_type]
      properties:
        column: {type: string}
        index_type: {type: string}
        name: {type: string, description: "By default <column>_idx, or <column>_<kind>_idx if an index of another kind has that name."}
        replace: {type: boolean, default: true}
        branch: {type: string}
        distance_type: {type: string}
        metric_type: {type: string, description: The SDK's name for distance_type.}
    Indexes:
      type: object
      required: [indexes]
      properties:
        page_token: {type: string}
        indexes:
          type: array
          items:
            type: object
            required: [index_name, index_uuid, columns, status]
            properties:
              index_name: {type: string}
              index_uuid: {type: string, description: That of its largest segment.}
              columns: {type: array, items: {type: string}}
              status: {type: string, enum: [done]}
              index_type: {type: string}
              type_url: {type: string}
              num_indexed_rows: {type: integer}
              num_unindexed_rows: {type: integer}
              size_bytes: {type: integer}
              num_segments: {type: integer}
              index_version: {type: integer}
              index_details: {type: string, description: Its settings as JSON.}
              created_at: {type: string, format: date-time}
    IndexStatistics:
      type: object
      required: [index_type, num_indexed_rows, num_unindexed_rows, num_indices]
      properties:
        index_type: {type: string}
        distance_type: {type: string}
        num_indexed_rows: {type: integer}
        num_unindexed_rows: {type: integer}
        num_indices: {type: integer, description: Its segments.}
        recall: {type: number, description: "The recall@10 of the latest default searches that this replica checked; absent until it has checked one."}
        recall_queries: {type: integer, description: "How many searches that is, up to 100."}
        search_effort: {type: integer, description: "0 unless checks have raised it. At 4, default searches are exact."}
    JobId: {type: object, required: [job_id], properties: {job_id: {type: string}}}
    JobState: {type: string, enum: [IN_PROGRESS, DONE, FAILED, CANCELLED]}
    Job:
      type: object
      required: [job_id, job_type, job_state]
      properties:
        job_id: {type: string}
        job_type: {type: string}
        job_state: {$ref: '#/components/schemas/JobState'}
        progress: {type: number, minimum: 0, maximum: 1}
        creation_ms: {type: integer}
        spec:
          type: object
          properties:
            branch: {type: [string, 'null']}
            everyRow: {type: boolean}
            request:
              type: [object, 'null']
              properties:
                name: {type: string}
                column: {type: string}
                kind: {type: string}
                parameters: {$ref: '#/components/schemas/Properties'}
        failure: {type: object, properties: {message: {type: string}, retryable: {type: boolean}}}
    Jobs:
      type: object
      required: [jobs]
      properties:
        page_token: {type: string}
        jobs:
          type: array
          items:
            type: object
            properties:
              job_id: {type: string}
              job_type: {type: string}
              table: {type: string}
              state: {$ref: '#/components/schemas/JobState'}
              progress: {type: number}
              created_at_millis: {type: integer}
