openapi: 3.1.0
info:
  title: Monodon admin API, maintenance and jobs
  version: 0.1.0
  description: Maintenance policies, maintenance on demand, and background jobs. The conventions are in admin.yaml.
security:
  - key: []
  - bearer: []
paths:
  /api/v1/deletion-hold:
    get:
      tags: [Maintenance]
      summary: Show whether deletions and earlier keys are on hold, as they are after a restore.
      responses:
        '200':
          description: The hold
          content:
            application/json:
              schema: {type: object, required: [held], properties: {held: {type: boolean}}}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
    delete:
      tags: [Maintenance]
      summary: Let earlier keys and users in, and files be deleted again. Refused while an Iceberg table waits.
      parameters:
        - {name: discard_newer, in: query, description: Gives up the commits of the tables that still wait., schema: {type: boolean}}
      responses:
        '204': {description: Done}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/deletion-hold/tables:
    get:
      tags: [Maintenance]
      summary: List the Iceberg tables and views that wait, since they have commits that are newer than the backup.
      responses:
        '200':
          description: All of them
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/TableBehind'}}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/deletion-hold/roll-forward:
    post:
      tags: [Maintenance]
      summary: Point each table that waits at its newest metadata file.
      responses:
        '200':
          description: What was done, and the tables for which an administrator must register one of several files
          content:
            application/json:
              schema:
                type: object
                required: [rolled_forward, undecided]
                properties:
                  rolled_forward: {type: array, items: {$ref: '#/components/schemas/TableBehind'}}
                  undecided: {type: array, items: {$ref: '#/components/schemas/TableBehind'}}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/entries/{id}/write-stop:
    get:
      tags: [Maintenance]
      summary: Show whether writes to a table are stopped, since a direct writer broke a commit of several tables.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      responses:
        '200':
          description: The stop, with the location of the manifest that lost
          content:
            application/json:
              schema:
                type: object
                required: [stopped]
                properties:
                  stopped: {type: boolean}
                  kept_manifest: {type: string}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
    delete:
      tags: [Maintenance]
      summary: Let the table take writes again.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      responses:
        '204': {description: Done}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/entries/{id}/policy:
    get:
      tags: [Maintenance]
      summary: Show the maintenance policy of a namespace or table.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      responses:
        2XX: {$ref: '#/components/responses/Settings'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
    put:
      tags: [Maintenance]
      summary: Replace the entry's own policy. An empty object removes it.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Policy'}
      responses:
        2XX: {$ref: '#/components/responses/Settings'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/entries/{id}/maintain:
    post:
      tags: [Maintenance]
      summary: Run steps of maintenance on a table now, whether or not its policy is enabled.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                steps:
                  description: By default all that the policy does not skip, except retrain_indexes.
                  type: array
                  items: {$ref: '#/components/schemas/Step'}
                policy: {$ref: '#/components/schemas/Policy'}
                dry_run: {type: boolean, description: Only count what expire_versions and remove_orphans would delete.}
      responses:
        2XX: {$ref: '#/components/responses/Job'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/entries/{id}/erase:
    post:
      tags: [Maintenance]
      summary: Remove matching rows from the files of a Lance or Iceberg table, and of its views, exports and clones. This expires their whole history.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [filter]
              properties:
                filter: {type: string}
                branch: {type: string}
                dry_run: {type: boolean, description: Only count the rows and name the blockers.}
      responses:
        2XX: {$ref: '#/components/responses/Job'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/entries/{id}/check:
    post:
      tags: [Maintenance]
      summary: Name a Lance or Iceberg table's missing and damaged files, and its last good version.
      parameters:
        - $ref: 'admin.yaml#/components/parameters/id'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                branch: {type: string}
                deep: {type: boolean, description: Decode every row too.}
      responses:
        2XX: {$ref: '#/components/responses/Job'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/jobs:
    get:
      tags: [Jobs]
      summary: List jobs, the newest first.
      parameters:
        - {name: entry, in: query, description: The id of a table or of a namespace above it., schema: {type: string}}
        - {name: state, in: query, schema: {$ref: '#/components/schemas/State'}}
        - $ref: 'admin.yaml#/components/parameters/after'
        - $ref: 'admin.yaml#/components/parameters/limit'
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  next: {type: string}
                  items: {type: array, items: {$ref: '#/components/schemas/Job'}}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/jobs/{job}:
    get:
      tags: [Jobs]
      summary: Describe a job.
      parameters:
        - $ref: '#/components/parameters/job'
      responses:
        2XX: {$ref: '#/components/responses/Job'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
  /api/v1/jobs/{job}/cancel:
    post:
      tags: [Jobs]
      summary: Cancel a job, unless it has ended or is committing. The reply shows which.
      parameters:
        - $ref: '#/components/parameters/job'
      responses:
        2XX: {$ref: '#/components/responses/Job'}
        default: {$ref: 'admin.yaml#/components/responses/Error'}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: x-api-key}
    bearer: {type: http, scheme: bearer}
  parameters:
    job: {name: job, in: path, required: true, schema: {type: string, format: uuid}}
  responses:
    Job:
      description: The job as it is now
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Job'}
    Settings:
      description: What is set on the entry itself, and what holds for it
      content:
        application/json:
          schema:
            type: object
            required: [own, effective]
            properties:
              own: {$ref: '#/components/schemas/Policy'}
              effective: {$ref: '#/components/schemas/Policy'}
  schemas:
    TableBehind:
      type: object
      required: [id, newer]
      properties:
        id: {type: string}
        newer: {type: array, items: {type: string}, description: "Its newest metadata file, or several that may be."}
    Step:
      type: string
      enum: [compact, update_indexes, retrain_indexes, rewrite_manifests, expire_versions, remove_orphans]
    State: {type: string, enum: [queued, running, done, failed, cancelled]}
    Policy:
      type: object
      description: A setting that is left out is inherited.
      properties:
        enabled: {type: boolean}
        skip: {type: array, items: {$ref: '#/components/schemas/Step'}}
        keep_for: {type: string, format: duration, default: P7D}
        keep_versions: {type: integer, minimum: 1, default: 1}
        orphan_age: {type: string, format: duration, default: P7D, description: At least PT1H.}
        target_rows: {type: integer, minimum: 2, maximum: 1048576, default: 1048576}
    Job:
      type: object
      required: [id, number, table, kind, state, caller, attempt, progress, created, spec]
      properties:
        id: {type: string, format: uuid}
        number: {type: integer}
        table: {type: string}
        kind: {type: string, examples: [maintain, erase, check, create_index]}
        state: {$ref: '#/components/schemas/State'}
        caller: {type: string}
        attempt: {type: integer}
        progress: {type: number, minimum: 0, maximum: 1}
        created: {type: string, format: date-time}
        ended: {type: string, format: date-time}
        spec: {type: object}
        result: {type: object, description: It depends on the kind; see docs/maintenance.md.}
        error:
          type: object
          description: Why the job failed, or why its last attempt did.
          required: [code, message]
          properties:
            code: {type: string}
            message: {type: string}
