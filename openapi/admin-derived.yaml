openapi: 3.1.0
info:
  title: Monodon admin API, derived data
  version: 0.1.0
  description: Embedding models, backfills, materialized views, exports and lineage. The conventions are in admin.yaml.
security:
  - key: []
  - bearer: []
paths:
  /api/v1/models:
    get:
      tags: [Derived data]
      summary: List the models that embed() can name.
      responses:
        2XX:
          description: The models
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        name: {type: string}
                        id: {type: string, description: What the model's own API calls it.}
                        dimension: {type: integer}
                        long_text: {type: string, description: What becomes of a text that passes its window.}
                      required: [name, id, dimension, long_text]
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/materialized-views/{id}:
    post:
      tags: [Derived data]
      summary: Make a view, and start its first refresh. Drop it as any Lance table.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                query: {type: string, description: It names its sources from the root. It may join and group.}
                auto_refresh: {type: boolean, description: Refresh after each commit of the source.}
              required: [query]
      responses:
        2XX: {$ref: 'admin-maintenance.yaml#/components/responses/Job'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
    get:
      tags: [Derived data]
      summary: Show a view's definition and its last refresh.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      responses:
        2XX: {$ref: '#/components/responses/View'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
    put:
      tags: [Derived data]
      summary: Give a view a new query. It keeps its rows until one version has all the new ones. Send it again to resume.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                query: {type: string, description: "Leave it out to derive the same query with today's models."}
      responses:
        2XX: {$ref: 'admin-maintenance.yaml#/components/responses/Job'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/materialized-views/{id}/settings:
    put:
      tags: [Derived data]
      summary: Set whether a view refreshes by itself. From then on it reads with the caller's grants.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties: {auto_refresh: {type: boolean}}
              required: [auto_refresh]
      responses:
        2XX: {$ref: '#/components/responses/View'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/materialized-views/{id}/refresh:
    post:
      tags: [Derived data]
      summary: Bring a view in step with its source.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                full: {type: boolean, description: Derive every row again.}
                source_version: {type: [integer, string], description: A Lance version or a snapshot id; by default the newest.}
      responses:
        2XX: {$ref: 'admin-maintenance.yaml#/components/responses/Job'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/materialized-views/{id}/refresh/order:
    get:
      tags: [Derived data]
      summary: Get what a client such as Spark needs to refresh a view. It needs write on the view and read on its source.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      responses:
        2XX:
          description: The order
          content:
            application/json:
              schema:
                type: object
                properties:
                  query: {type: string}
                  revision: {type: integer, description: Changes whenever the view is given a query.}
                  source: {type: array, items: {type: string}, description: The parts of its name.}
                  iceberg_folders: {type: array, items: {type: string}, description: Empty for a Lance source.}
                  settled: {type: array, items: {type: integer}, description: From the last report.}
                  first: {type: boolean, description: Whether no refresh has ended yet.}
                required: [query, revision, source, iceberg_folders, settled, first]
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/materialized-views/{id}/refresh/report:
    post:
      tags: [Derived data]
      summary: Record a refresh that a client has committed, as a job and a step of lineage.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      requestBody: {$ref: '#/components/requestBodies/Report'}
      responses:
        2XX: {$ref: 'admin-maintenance.yaml#/components/responses/Job'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/tables/{id}/backfill/report:
    post:
      tags: [Derived data]
      summary: Record a backfill of the main branch that a client has committed, as a job.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      requestBody: {$ref: '#/components/requestBodies/Report'}
      responses:
        2XX: {$ref: 'admin-maintenance.yaml#/components/responses/Job'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/tables/{id}/backfill/settings:
    get:
      tags: [Derived data]
      summary: Show whether the server fills a table's computed columns unasked.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      responses:
        2XX: {$ref: '#/components/responses/BackfillSettings'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
    put:
      tags: [Derived data]
      summary: Set whether the server fills a table's computed columns unasked.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/BackfillSettings'}
      responses:
        2XX: {$ref: '#/components/responses/BackfillSettings'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/tables/{id}/embed:
    post:
      tags: [Derived data]
      summary: Embed a computed column again. It keeps its vectors until one version has all the new ones. Send it again to resume.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                column: {type: string}
                model: {type: string, description: 'By default the one that the column names, as it is now.'}
                branch: {type: string}
              required: [column]
      responses:
        2XX: {$ref: 'admin-maintenance.yaml#/components/responses/Job'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/tables/{id}/following:
    get:
      tags: [Derived data]
      summary: Say what an export with auto_refresh follows. Any other table gives 404.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      responses:
        2XX:
          description: Its source
          content:
            application/json:
              schema:
                type: object
                required: [owner]
                properties:
                  source: {type: string, description: Absent if the caller may not describe it.}
                  owner: {type: string, description: Whose grants each refresh has.}
                  source_version: {type: string, description: Absent until the first refresh has ended.}
                  behind: {type: boolean, description: Whether the source has a later version. Absent if the source is.}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
    delete:
      tags: [Derived data]
      summary: Stop an export from following its source. It keeps its rows.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      responses:
        '204': {description: Done}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/tables/{id}/export:
    post:
      tags: [Derived data]
      summary: Copy a version of a Lance table into an Iceberg table.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                to: {type: string, description: The Iceberg table's id.}
                branch: {type: string}
                version: {type: integer}
                tag: {type: string}
                columns: {type: array, items: {type: string}}
                replace: {type: boolean, description: 'If the table exists with the same columns, replace its rows.'}
                truncate_times: {type: boolean, description: Cut times to microseconds instead of failing.}
                auto_refresh: {type: boolean, description: Keep the export in step with the main branch.}
              required: [to]
      responses:
        2XX: {$ref: 'admin-maintenance.yaml#/components/responses/Job'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/tables/{id}/errors:
    get:
      tags: [Derived data]
      summary: List the rows that backfills and refreshes could not compute, the newest job's first.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
        - {name: job, in: query, schema: {type: string}}
        - {name: column, in: query, schema: {type: string}}
        - $ref: 'admin.yaml#/components/parameters/after'
        - $ref: 'admin.yaml#/components/parameters/limit'
      responses:
        2XX:
          description: A page of rows
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/RowError'}}
                  next: {type: string}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/entries/{id}/lineage:
    get:
      tags: [Derived data]
      summary: Show the tables that this one is made from, and those made from it, that the caller may describe.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      responses:
        2XX:
          description: Its neighbours
          content:
            application/json:
              schema:
                type: object
                properties:
                  sources: {type: array, items: {$ref: '#/components/schemas/Link'}}
                  derived: {type: array, items: {$ref: '#/components/schemas/Link'}}
                required: [sources, derived]
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/entries/{id}/lineage/steps:
    get:
      tags: [Derived data]
      summary: List the version of its source that each refresh, export or CREATE TABLE AS gave this table, newest first.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
        - $ref: 'admin.yaml#/components/parameters/after'
        - $ref: 'admin.yaml#/components/parameters/limit'
      responses:
        2XX:
          description: A page of steps
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Step'}}
                  next: {type: string}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
components:
  requestBodies:
    Report:
      required: true
      content:
        application/json:
          schema:
            type: object
            properties:
              result: {type: object, description: As the server's own job would have it.}
              settled: {type: array, items: {type: integer}, description: Fingerprints of the files that need no more work.}
              failures:
                type: array
                maxItems: 1000
                items:
                  type: object
                  properties:
                    column: {type: string}
                    version: {type: integer}
                    fragment_id: {type: integer}
                    offset: {type: integer}
                    message: {type: string}
                  required: [column, message]
            required: [result, settled, failures]
  responses:
    BackfillSettings:
      description: The settings
      content:
        application/json:
          schema: {$ref: '#/components/schemas/BackfillSettings'}
    View:
      description: The view
      content:
        application/json:
          schema:
            type: object
            properties:
              id: {type: string}
              query: {type: string, description: Absent unless the caller may read all its sources or manage the view.}
              source: {type: string, description: That of an incremental view. Absent if it is dropped or hidden from the caller.}
              sources: {type: array, items: {type: string}, description: The tables that it reads and that the caller may know.}
              incremental: {type: boolean, description: False if each refresh runs the whole query.}
              owner: {type: string, description: Whose grants read the source.}
              auto_refresh: {type: boolean}
              refreshed: {$ref: '#/components/schemas/Step'}
            required: [id, sources, incremental, owner, auto_refresh]
  schemas:
    BackfillSettings:
      type: object
      properties: {auto_backfill: {type: boolean}}
      required: [auto_backfill]
    Link:
      type: object
      properties:
        id: {type: string}
        kind: {type: string, enum: [lance_table, iceberg_table]}
        operation: {type: string, enum: [refresh, export, create, write]}
      required: [id, kind, operation]
    Step:
      type: object
      description: Versions are Lance versions or snapshot ids, as text. An Iceberg table without a snapshot has '0'.
      properties:
        number: {type: integer}
        operation: {type: string, enum: [refresh, export, create]}
        version: {type: string}
        source: {type: string}
        source_branch: {type: string}
        source_version: {type: string}
        created: {type: string, format: date-time}
      required: [number, operation, version, source_version, created]
    RowError:
      type: object
      description: For a view, the place is in its source. The message names an Iceberg source's data file.
      properties:
        job: {type: string}
        column: {type: string, description: Empty for a view's filter.}
        version: {type: integer}
        fragment_id: {type: integer}
        row_offset: {type: integer}
        message: {type: string}
        created: {type: string, format: date-time}
      required: [job, column, version, fragment_id, row_offset, message, created]
