openapi: 3.1.0
info:
  title: Monodon Iceberg API
  version: 0.1.0
  description: >
    The Iceberg REST catalog and Polaris's generic tables. Leaving out the prefix segment addresses the whole tree.
    /api/catalog is another name for /iceberg. Schemas, metadata, requirements and updates are in the JSON forms that
    Iceberg's specifications define.
security:
  - key: []
  - bearer: []
paths:
  /iceberg/v1/config:
    get:
      tags: [Configuration]
      summary: Read the client settings and the list of endpoints.
      parameters:
        - $ref: '#/components/parameters/warehouse'
      responses:
        2XX: {$ref: '#/components/responses/Config'}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/v1/oauth/tokens:
    post:
      tags: [Configuration]
      summary: Get a token for an API key, which is the client's secret, or exchange a token for a fresh one.
      security: []
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [grant_type]
              properties:
                grant_type: {type: string, enum: [client_credentials, "urn:ietf:params:oauth:grant-type:token-exchange"]}
                client_secret: {type: string, description: Or as the password of a Basic header.}
                subject_token: {type: string}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema:
                type: object
                properties:
                  access_token: {type: string}
                  token_type: {type: string}
                  expires_in: {type: integer}
                  issued_token_type: {type: string}
        default: {description: "An OAuth2 error, with error and error_description."}
  /iceberg/v1/{prefix}/namespaces:
    get:
      tags: [Namespaces]
      summary: List the namespaces directly below a parent, or at the top.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/parent'
        - $ref: '#/components/parameters/pageToken'
        - $ref: '#/components/parameters/pageSize'
      responses:
        2XX: {$ref: '#/components/responses/NamespaceList'}
        default: {$ref: '#/components/responses/Error'}
    post:
      tags: [Namespaces]
      summary: Create a namespace whose parent exists.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Namespace'}
      responses:
        2XX: {$ref: '#/components/responses/Namespace'}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/v1/{prefix}/namespaces/{namespace}:
    get:
      tags: [Namespaces]
      summary: Read a namespace's properties, which always include a location.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
      responses:
        2XX: {$ref: '#/components/responses/Namespace'}
        default: {$ref: '#/components/responses/Error'}
    head:
      tags: [Namespaces]
      summary: Check that a namespace exists.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Namespaces]
      summary: Drop a namespace that holds nothing of any format.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/v1/{prefix}/namespaces/{namespace}/properties:
    post:
      tags: [Namespaces]
      summary: Set and remove properties in one step. A key in both lists gets 422.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PropertyChange'}
      responses:
        2XX: {$ref: '#/components/responses/PropertyChangeResult'}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/v1/{prefix}/namespaces/{namespace}/tables:
    get:
      tags: [Tables]
      summary: List the Iceberg tables in a namespace.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/pageToken'
        - $ref: '#/components/parameters/pageSize'
      responses:
        2XX: {$ref: '#/components/responses/IdentifierList'}
        default: {$ref: '#/components/responses/Error'}
    post:
      tags: [Tables]
      summary: Create a table, or stage one for a later commit. With table_type=lance it makes a Lance table.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewTable'}
      responses:
        2XX: {$ref: '#/components/responses/Loaded'}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/v1/{prefix}/namespaces/{namespace}/register:
    post:
      tags: [Tables]
      summary: Name an existing metadata file as a table.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Registration'}
      responses:
        2XX: {$ref: '#/components/responses/Loaded'}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/v1/{prefix}/namespaces/{namespace}/tables/{table}:
    get:
      tags: [Tables]
      summary: Load a table. Answers 304 when its ETag matches.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/table'
        - $ref: '#/components/parameters/snapshots'
        - $ref: '#/components/parameters/ifNoneMatch'
      responses:
        2XX: {$ref: '#/components/responses/Loaded'}
        default: {$ref: '#/components/responses/Error'}
    head:
      tags: [Tables]
      summary: Check that a table exists.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/table'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
    post:
      tags: [Tables]
      summary: Commit updates if their requirements hold. After a 5xx the commit may have applied.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/table'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Commit'}
      responses:
        2XX: {$ref: '#/components/responses/Loaded'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Tables]
      summary: Drop a table, and on request delete its files.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/table'
        - $ref: '#/components/parameters/purgeRequested'
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/v1/{prefix}/namespaces/{namespace}/tables/{table}/unregister:
    post:
      tags: [Tables]
      summary: Drop a table, keep its files and return its last metadata.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/table'
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        2XX: {$ref: '#/components/responses/Loaded'}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/v1/{prefix}/namespaces/{namespace}/tables/{table}/metrics:
    post:
      tags: [Tables]
      summary: Report on a scan or a commit.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/table'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Report'}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/v1/{prefix}/namespaces/{namespace}/tables/{table}/credentials:
    get:
      tags: [Storage]
      summary: Get fresh storage credentials. The list is empty if the storage root has no role.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/table'
        - {name: location, in: query, description: "Names the table by its folder instead, as for a staged one.", schema: {type: string}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Credentials'}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/v1/{prefix}/namespaces/{namespace}/tables/{table}/sign:
    post:
      tags: [Storage]
      summary: Sign an S3 request, as far as the grants on the table that it touches allow.
      description: A bulk deletion without its body is signed only if its checksum is that of deleting one file of this table.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/table'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ToSign'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Signed'}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/v1/{prefix}/tables/rename:
    post:
      tags: [Tables]
      summary: Rename a table, also into another namespace. No file moves.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Rename'}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/v1/{prefix}/transactions/commit:
    post:
      tags: [Tables]
      summary: Commit to several tables, or to none.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Transaction'}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/v1/{prefix}/namespaces/{namespace}/tables/{table}/plan:
    post:
      tags: [Scan planning]
      summary: Plan a scan. The reply is always a completed plan.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/table'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Scan'}
      responses:
        2XX: {$ref: '#/components/responses/Plan'}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/v1/{prefix}/namespaces/{namespace}/tables/{table}/plan/{plan-id}:
    get:
      tags: [Scan planning]
      summary: Read a plan's first reply again.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/table'
        - $ref: '#/components/parameters/plan-id'
      responses:
        2XX: {$ref: '#/components/responses/Plan'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Scan planning]
      summary: Discard a plan.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/table'
        - $ref: '#/components/parameters/plan-id'
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/v1/{prefix}/namespaces/{namespace}/tables/{table}/tasks:
    post:
      tags: [Scan planning]
      summary: Read the files of one of a plan's further pages.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/table'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PlanTask'}
      responses:
        2XX: {$ref: '#/components/responses/Plan'}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/v1/{prefix}/namespaces/{namespace}/views:
    get:
      tags: [Views]
      summary: List the views in a namespace.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/pageToken'
        - $ref: '#/components/parameters/pageSize'
      responses:
        2XX: {$ref: '#/components/responses/IdentifierList'}
        default: {$ref: '#/components/responses/Error'}
    post:
      tags: [Views]
      summary: Create a view.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewView'}
      responses:
        2XX: {$ref: '#/components/responses/Loaded'}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/v1/{prefix}/namespaces/{namespace}/register-view:
    post:
      tags: [Views]
      summary: Name an existing metadata file as a view.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Registration'}
      responses:
        2XX: {$ref: '#/components/responses/Loaded'}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/v1/{prefix}/namespaces/{namespace}/views/{view}:
    get:
      tags: [Views]
      summary: Load a view.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/view'
        - $ref: '#/components/parameters/ifNoneMatch'
      responses:
        2XX: {$ref: '#/components/responses/Loaded'}
        default: {$ref: '#/components/responses/Error'}
    head:
      tags: [Views]
      summary: Check that a view exists.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/view'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
    post:
      tags: [Views]
      summary: Commit updates to a view if their requirements hold.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/view'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Commit'}
      responses:
        2XX: {$ref: '#/components/responses/Loaded'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Views]
      summary: Drop a view and keep its files.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/view'
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/v1/{prefix}/views/rename:
    post:
      tags: [Views]
      summary: Rename a view, also into another namespace.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Rename'}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/polaris/v1/{prefix}/namespaces/{namespace}/generic-tables:
    get:
      tags: [Generic tables]
      summary: List the Lance tables and the pointers to other formats.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/pageToken'
        - $ref: '#/components/parameters/pageSize'
      responses:
        2XX: {$ref: '#/components/responses/IdentifierList'}
        default: {$ref: '#/components/responses/Error'}
    post:
      tags: [Generic tables]
      summary: Declare or register a Lance table, or store a pointer to a table of another format.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/GenericTable'}
      responses:
        2XX: {$ref: '#/components/responses/LoadedGenericTable'}
        default: {$ref: '#/components/responses/Error'}
  /iceberg/polaris/v1/{prefix}/namespaces/{namespace}/generic-tables/{generic-table}:
    get:
      tags: [Generic tables]
      summary: Load a generic table.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/generic-table'
      responses:
        2XX: {$ref: '#/components/responses/LoadedGenericTable'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Generic tables]
      summary: Drop a generic table and keep its files.
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/generic-table'
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: x-api-key}
    bearer: {type: http, scheme: bearer}
  parameters:
    prefix:
      {name: prefix, in: path, required: true, schema: {type: string}, description: "The warehouse, as the configuration gives it."}
    namespace:
      {name: namespace, in: path, required: true, schema: {type: string}, description: "Its levels joined by %1F. A plus sign means a space."}
    table:
      {name: table, in: path, required: true, schema: {type: string}, description: "The table's name."}
    view:
      {name: view, in: path, required: true, schema: {type: string}, description: "The view's name."}
    generic-table:
      {name: generic-table, in: path, required: true, schema: {type: string}, description: "The table's name."}
    plan-id:
      {name: plan-id, in: path, required: true, schema: {type: string}, description: "From a plan's reply."}
    warehouse:
      name: warehouse
      in: query
      description: A top-level namespace to root the client at.
      schema: {type: string}
    parent:
      name: parent
      in: query
      description: Its levels joined by %1F. It may be escaped twice, as PyIceberg sends it.
      schema: {type: string}
    pageToken:
      name: pageToken
      in: query
      description: Empty for the first page. Without it there is one page.
      schema: {type: string}
    pageSize:
      name: pageSize
      in: query
      description: Counts only with a token.
      schema: {type: integer, minimum: 1, default: 1000}
    snapshots:
      name: snapshots
      in: query
      description: refs keeps only the heads of branches and tags.
      schema: {type: string, enum: [all, refs]}
    purgeRequested:
      name: purgeRequested
      in: query
      description: Whether to delete the files, once the table can no longer be restored.
      schema: {type: boolean}
    ifNoneMatch:
      name: If-None-Match
      in: header
      description: An ETag from an earlier reply.
      schema: {type: string}
    idempotencyKey:
      name: Idempotency-Key
      in: header
      description: Makes the request safe to send again.
      schema: {type: string, format: uuid}
  responses:
    Config:
      description: Done
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Config'}
    IdentifierList:
      description: Done
      content:
        application/json:
          schema: {$ref: '#/components/schemas/IdentifierList'}
    Loaded:
      description: Done
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Loaded'}
    LoadedGenericTable:
      description: Done
      content:
        application/json:
          schema: {$ref: '#/components/schemas/LoadedGenericTable'}
    Namespace:
      description: Done
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Namespace'}
    NamespaceList:
      description: Done
      content:
        application/json:
          schema: {$ref: '#/components/schemas/NamespaceList'}
    Plan:
      description: Done
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Plan'}
    PropertyChangeResult:
      description: Done
      content:
        application/json:
          schema: {$ref: '#/components/schemas/PropertyChangeResult'}
    Error:
      description: Refused or failed
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Error'}
  schemas:
    Credentials:
      type: object
      properties:
        storage-credentials:
          type: array
          items:
            type: object
            properties:
              prefix: {type: string}
              config: {type: object, additionalProperties: {type: string}}
    ToSign:
      type: object
      required: [region, method, uri, headers]
      properties:
        region: {type: string}
        method: {type: string}
        uri: {type: string}
        headers: {type: object, additionalProperties: {type: array, items: {type: string}}}
        body: {type: string, description: Needed for a deletion of several objects.}
    Signed:
      type: object
      properties:
        uri: {type: string}
        headers: {type: object, additionalProperties: {type: array, items: {type: string}}}
    Properties: {type: object, additionalProperties: {type: string}}
    Error:
      type: object
      required: [error]
      properties:
        error: {$ref: '#/components/schemas/ErrorDetail'}
    ErrorDetail:
      type: object
      required: [message, type, code]
      properties:
        message: {type: string}
        type: {type: string}
        code: {type: integer}
    Config:
      type: object
      required: [defaults, overrides, endpoints, idempotency-key-lifetime]
      properties:
        defaults: {$ref: '#/components/schemas/Properties'}
        overrides: {$ref: '#/components/schemas/Properties'}
        endpoints: {type: array, items: {type: string}}
        idempotency-key-lifetime: {type: string, format: duration}
    Namespace:
      type: object
      required: [namespace]
      properties:
        namespace: {type: array, items: {type: string}}
        properties: {$ref: '#/components/schemas/Properties'}
    NamespaceList:
      type: object
      required: [namespaces]
      properties:
        namespaces: {type: array, items: {type: array, items: {type: string}}}
        next-page-token: {type: [string, 'null']}
    PropertyChange:
      type: object
      properties:
        updates: {$ref: '#/components/schemas/Properties'}
        removals: {type: array, items: {type: string}}
    PropertyChangeResult:
      type: object
      required: [updated, removed]
      properties:
        updated: {type: array, items: {type: string}}
        removed: {type: array, items: {type: string}}
        missing: {type: array, items: {type: string}}
    Identifier:
      type: object
      required: [namespace, name]
      properties:
        namespace: {type: array, items: {type: string}}
        name: {type: string}
    IdentifierList:
      type: object
      required: [identifiers]
      properties:
        identifiers: {type: array, items: {$ref: '#/components/schemas/Identifier'}}
        next-page-token: {type: [string, 'null']}
    NewTable:
      type: object
      required: [name, schema]
      properties:
        name: {type: string}
        schema: {type: object, additionalProperties: true}
        location: {type: string}
        partition-spec: {type: object, additionalProperties: true}
        write-order: {type: object, additionalProperties: true}
        stage-create: {type: boolean}
        properties: {$ref: '#/components/schemas/Properties'}
    NewView:
      type: object
      required: [name, schema, view-version]
      properties:
        name: {type: string}
        schema: {type: object, additionalProperties: true}
        view-version: {type: object, additionalProperties: true}
        location: {type: string}
        properties: {$ref: '#/components/schemas/Properties'}
    Registration:
      type: object
      required: [name, metadata-location]
      properties:
        name: {type: string}
        metadata-location: {type: string}
        overwrite: {type: boolean, description: For tables only.}
    Loaded:
      type: object
      required: [metadata, config]
      properties:
        metadata-location: {type: string, description: Absent for a staged table and for a Lance table.}
        metadata: {type: object, additionalProperties: true}
        config: {$ref: '#/components/schemas/Properties'}
    Commit:
      type: object
      required: [requirements, updates]
      properties:
        identifier: {$ref: '#/components/schemas/Identifier'}
        requirements: {type: array, items: {type: object, additionalProperties: true}}
        updates: {type: array, items: {type: object, additionalProperties: true}}
    Transaction:
      type: object
      required: [table-changes]
      properties:
        table-changes: {type: array, items: {$ref: '#/components/schemas/Commit'}}
    Rename:
      type: object
      required: [source, destination]
      properties:
        source: {$ref: '#/components/schemas/Identifier'}
        destination: {$ref: '#/components/schemas/Identifier'}
    Report:
      type: object
      required: [report-type, table-name, snapshot-id, metrics]
      properties:
        report-type: {type: string, enum: [scan-report, commit-report]}
        table-name: {type: string}
        snapshot-id: {type: integer, format: int64}
        metrics: {type: object, additionalProperties: true}
    Scan:
      type: object
      properties:
        snapshot-id: {type: integer, format: int64}
        use-snapshot-schema: {type: boolean}
        start-snapshot-id: {type: integer, format: int64, description: Exclusive.}
        end-snapshot-id: {type: integer, format: int64}
        select: {type: array, items: {type: string}}
        filter: {type: object, additionalProperties: true}
        case-sensitive: {type: boolean}
        stats-fields: {type: array, items: {type: string}}
    PlanTask:
      type: object
      required: [plan-task]
      properties:
        plan-task: {type: string}
    Plan:
      type: object
      properties:
        status: {type: string, enum: [completed]}
        plan-id: {type: string}
        plan-tasks: {type: array, items: {type: string}}
        file-scan-tasks: {type: array, items: {type: object, additionalProperties: true}}
        delete-files: {type: array, items: {type: object, additionalProperties: true}}
    GenericTable:
      type: object
      required: [name, format]
      properties:
        name: {type: string}
        format: {type: string}
        base-location: {type: string}
        doc: {type: string}
        properties: {$ref: '#/components/schemas/Properties'}
    LoadedGenericTable:
      type: object
      required: [table]
      properties:
        table: {$ref: '#/components/schemas/GenericTable'}
