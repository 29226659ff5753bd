openapi: 3.1.0
info:
  title: Monodon access API
  version: 0.1.0
  description: Subjects, keys, grants, the audit log and dropped tables. admin.yaml has the conventions.
security:
  - key: []
  - bearer: []
paths:
  /api/v1/me:
    get:
      tags: [Subjects]
      summary: Say who the caller is.
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Me'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/subjects:
    get:
      tags: [Subjects]
      summary: List services, users, groups and roles.
      parameters:
        - {name: type, in: query, description: "service, user, group or role.", schema: {type: string}}
        - {name: role, in: query, description: "Only the members of this role.", schema: {type: string}}
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/limit'
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Subjects'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/subjects/{subject}:
    put:
      tags: [Subjects]
      summary: Create a subject, unless it exists.
      parameters:
        - $ref: '#/components/parameters/subject'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Subjects]
      summary: Delete a subject with its keys, roles and grants.
      parameters:
        - $ref: '#/components/parameters/subject'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/subjects/{subject}/roles/{role}:
    put:
      tags: [Subjects]
      summary: Add a service, user or group to a role.
      parameters:
        - $ref: '#/components/parameters/subject'
        - $ref: '#/components/parameters/role'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Subjects]
      summary: Take it out of the role.
      parameters:
        - $ref: '#/components/parameters/subject'
        - $ref: '#/components/parameters/role'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/subjects/{subject}/keys:
    get:
      tags: [Keys]
      summary: List a service's keys, without their secrets.
      parameters:
        - $ref: '#/components/parameters/subject'
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Keys'}
        default: {$ref: '#/components/responses/Error'}
    post:
      tags: [Keys]
      summary: Make a key. Its secret is shown only in this reply.
      parameters:
        - $ref: '#/components/parameters/subject'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewKey'}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Key'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/subjects/{subject}/keys/{key}:
    delete:
      tags: [Keys]
      summary: Revoke a key and the tokens that were given for it.
      parameters:
        - $ref: '#/components/parameters/subject'
        - $ref: '#/components/parameters/key'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/entries/{id}/grants:
    get:
      tags: [Grants]
      summary: List the grants that hold for an entry, inherited ones included.
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Grants'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/entries/{id}/grants/{subject}/{privilege}:
    put:
      tags: [Grants]
      summary: Grant a privilege. Granting own transfers ownership.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/subject'
        - $ref: '#/components/parameters/privilege'
      requestBody:
        description: A rule, for read or write. It replaces any that the grant had, so granting without one lifts the rule.
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Rule'}
      responses:
        '200':
          description: Ownership was taken from another subject
          content:
            application/json:
              schema: {type: object, required: [previous_owner], properties: {previous_owner: {type: string}}}
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Grants]
      summary: Revoke a privilege.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/subject'
        - $ref: '#/components/parameters/privilege'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/entries/{id}/access/{subject}:
    get:
      tags: [Grants]
      summary: Say what a subject may do with an entry, and why. For administrators.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/subject'
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Explanation'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/entries/{id}/protection:
    put:
      tags: [Drops]
      summary: Protect an entry from dropping.
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Drops]
      summary: Lift its protection.
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/dropped:
    get:
      tags: [Drops]
      summary: List the dropped tables and views that the caller could restore, latest first.
      parameters:
        - {name: within, in: query, description: "The id of a namespace, or of the table itself.", schema: {type: string}}
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/limit'
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Dropped'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/dropped/{uuid}:
    delete:
      tags: [Drops]
      summary: End a dropped table now, and delete its files if its drop asked for that.
      parameters:
        - $ref: '#/components/parameters/uuid'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/dropped/{uuid}/restore:
    post:
      tags: [Drops]
      summary: Restore a dropped table.
      parameters:
        - $ref: '#/components/parameters/uuid'
        - {name: as, in: query, description: "Another id than the one it had.", schema: {type: string}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Restored'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/audit:
    get:
      tags: [Audit]
      summary: Query the audit log, latest first.
      parameters:
        - {name: caller, in: query, description: "Only this caller.", schema: {type: string}}
        - {name: object, in: query, description: "Only this id and those below it.", schema: {type: string}}
        - {name: action, in: query, description: "Only this action.", schema: {type: string}}
        - {name: allowed, in: query, description: "false gives the denials.", schema: {type: boolean}}
        - {name: outcome, in: query, schema: {$ref: '#/components/schemas/Outcome'}}
        - {name: search, in: query, description: "Text in the caller, action, object or detail, in any case.", schema: {type: string}}
        - {name: since, in: query, description: "An RFC 3339 time.", schema: {type: string}}
        - {name: until, in: query, description: "An RFC 3339 time.", schema: {type: string}}
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/limit'
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Events'}
        default: {$ref: '#/components/responses/Error'}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: x-api-key}
    bearer: {type: http, scheme: bearer}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
    after: {name: after, in: query, description: The next of the page before., schema: {type: string}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    subject: {name: subject, in: path, required: true, description: "As in service:etl, user:<name>, group:ml or role:analyst.", schema: {type: string}}
    role: {name: role, in: path, required: true, description: "As in role:analyst.", schema: {type: string}}
    key: {name: key, in: path, required: true, description: "The key's id.", schema: {type: string, format: uuid}}
    uuid: {name: uuid, in: path, required: true, schema: {type: string, format: uuid}}
    privilege: {name: privilege, in: path, required: true, schema: {$ref: '#/components/schemas/Privilege'}}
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
    Privilege: {type: string, enum: [describe, read, write, manage, create, grant, register, own]}
    Me:
      type: object
      required: [name, subjects, administrator]
      properties:
        name: {type: string}
        subjects: {type: array, items: {type: string}}
        administrator: {type: boolean}
    NewKey:
      type: object
      properties:
        note: {type: string}
        expires: {type: string, format: date-time, description: In 90 days unless given.}
    Key:
      type: object
      required: [id, note, created, expires, secret]
      properties:
        id: {type: string}
        note: {type: string}
        created: {type: string, format: date-time}
        expires: {type: string, format: date-time}
        secret: {type: string}
    Restored:
      type: object
      required: [id]
      properties:
        id: {type: string}
    Subjects:
      type: object
      required: [items]
      properties:
        next: {type: string}
        items:
          type: array
          items:
            type: object
            required: [subject, groups, roles, created]
            properties:
              subject: {type: string}
              groups: {type: array, items: {type: string}}
              roles: {type: array, items: {type: string}}
              created: {type: string, format: date-time}
    Keys:
      type: object
      required: [items]
      properties:
        next: {type: string}
        items:
          type: array
          items:
            type: object
            required: [id, note, created, expires]
            properties:
              id: {type: string}
              note: {type: string}
              created: {type: string, format: date-time}
              expires: {type: string, format: date-time}
    Grants:
      type: object
      required: [items]
      properties:
        next: {type: string}
        items:
          type: array
          items: {$ref: '#/components/schemas/Grant'}
    Grant:
      type: object
      required: [subject, privilege, "on"]
      properties:
        subject: {type: string}
        privilege: {$ref: '#/components/schemas/Privilege'}
        "on": {type: string}
        rule: {$ref: '#/components/schemas/Rule'}
        misfit: {type: string, description: "Only in an explanation: why the rule does not fit the table."}
    Rule:
      type: object
      description: The rows and columns to which a grant is limited. Its expressions are in Lance's dialect, for both formats.
      properties:
        filter: {type: string, description: All rows unless given., examples: ["tenant = claim('tenant')"]}
        columns: {type: array, items: {type: string}, description: Top-level columns. All unless given.}
        masks: {type: object, additionalProperties: {type: string}, description: The expression that is shown in place of each named column.}
    Explanation:
      type: object
      required: [subject, through, privileges]
      properties:
        subject: {type: string}
        through: {type: array, items: {type: string}, description: The subject with its groups and roles.}
        privileges:
          type: array
          items:
            type: object
            required: [privilege, extent, reason, grants]
            properties:
              privilege: {$ref: '#/components/schemas/Privilege'}
              extent: {type: string, enum: [all, restricted, none]}
              reason: {type: string}
              grants: {type: array, items: {$ref: '#/components/schemas/Grant'}}
    Dropped:
      type: object
      required: [items]
      properties:
        next: {type: string}
        items:
          type: array
          items:
            type: object
            required: [number, uuid, id, kind, purge, dropped_by, dropped, expires]
            properties:
              number: {type: integer}
              uuid: {type: string}
              id: {type: string}
              kind: {type: string}
              location: {type: string}
              purge: {type: boolean}
              dropped_by: {type: string}
              dropped: {type: string, format: date-time}
              expires: {type: string, format: date-time}
    Outcome: {type: string, enum: [done, unchanged, denied, failed, unknown]}
    Events:
      type: object
      required: [items]
      properties:
        next: {type: string}
        items:
          type: array
          items:
            type: object
            required: [number, at, count, caller, action, allowed, outcome, detail]
            properties:
              number: {type: integer}
              at: {type: string, format: date-time}
              count: {type: integer}
              caller: {type: string}
              action: {type: string}
              object: {type: string}
              allowed: {type: boolean}
              outcome: {$ref: '#/components/schemas/Outcome'}
              detail: {type: string}
              status: {type: integer}
