openapi: 3.1.0
info:
  title: Monodon admin API, events
  version: 0.1.0
  description: The log of events, and the sinks that it is sent to. It shares the conventions of admin.yaml.
security:
  - key: []
  - bearer: []
paths:
  /api/v1/events:
    get:
      tags: [Events]
      summary: Read the events that the caller may see, oldest first.
      description: A position that has expired, or that the log does not have, is answered with 409.
      parameters:
        - {name: after, in: query, description: "An event's id, the next of a page, or now. Without it, the oldest event comes first.", schema: {type: string}}
        - {name: entry, in: query, description: "Only the events at or below this id.", schema: {type: string}}
        - {name: type, in: query, description: "Only these types, or groups such as job.", schema: {type: array, items: {type: string}}}
        - {name: limit, in: query, description: "From 1 to 1000.", schema: {type: integer, default: 100}}
        - {name: wait, in: query, description: "Seconds to wait for a first event, up to 60.", schema: {type: integer, default: 0}}
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Events'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/sinks:
    get:
      tags: [Events]
      summary: List all sinks, in name order.
      responses:
        2XX:
          description: Done
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Sinks'}
        default: {$ref: '#/components/responses/Error'}
    post:
      tags: [Events]
      summary: Make a webhook or a Kafka sink. Only this reply has a webhook's secret.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewSink'}
      responses:
        2XX: {$ref: '#/components/responses/Sink'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/sinks/{name}:
    get:
      tags: [Events]
      summary: Describe a sink.
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        2XX: {$ref: '#/components/responses/Sink'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Events]
      summary: Delete a sink.
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/sinks/{name}/pause:
    post:
      tags: [Events]
      summary: Stop sending to a sink, which keeps its position.
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        2XX: {$ref: '#/components/responses/Sink'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/sinks/{name}/resume:
    post:
      tags: [Events]
      summary: Have a paused or failing sink tried at once.
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
        - {name: after, in: query, description: "An event's id or now, to send events again or to skip some.", schema: {type: string}}
      responses:
        2XX: {$ref: '#/components/responses/Sink'}
        default: {$ref: '#/components/responses/Error'}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: x-api-key}
    bearer: {type: http, scheme: bearer}
  responses:
    Sink:
      description: Done
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Sink'}
    Error:
      description: The call failed
      content:
        application/json:
          schema:
            type: object
            required: [code, error]
            properties:
              code: {type: string, examples: [invalid_state]}
              error: {type: string}
  schemas:
    Events:
      type: object
      required: [items, next, more]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Event'}}
        next: {type: string, description: "What to send as after next time, also if there are no items."}
        more: {type: boolean, description: Whether the log goes on from there already.}
    Event:
      type: object
      description: A CloudEvent in the JSON format.
      required: [specversion, id, source, type, subject, time, datacontenttype, data]
      properties:
        specversion: {type: string, examples: ['1.0']}
        id: {type: string, description: "Its position in the log, a number that rises."}
        source: {type: string, description: A URN that stands for this catalog.}
        type: {type: string, examples: [io.monodon.table.committed]}
        subject: {type: string, description: The entry's id at the time.}
        time: {type: string, format: date-time}
        datacontenttype: {type: string, examples: [application/json]}
        data:
          type: object
          required: [id, uuid, kind]
          properties:
            id: {type: string}
            uuid: {type: string}
            kind: {type: string, examples: [lance_table]}
            previous_id: {type: string, description: "Before a rename, if the caller may describe that place."}
            branch: {type: string, description: A Lance branch other than main.}
            version: {type: integer}
            previous_version: {type: integer}
            metadata_location: {type: string}
            snapshot_id: {type: string, description: An Iceberg table's current or pinned snapshot.}
            subject: {type: string, description: Who holds the grant.}
            privilege: {type: string}
            release: {type: string}
            job: {type: string}
            job_kind: {type: string}
            caller: {type: string, description: Who asked for the job.}
            error_code: {type: string}
    NewSink:
      type: object
      required: [name]
      properties:
        name: {type: string}
        url: {type: string, description: "For a webhook, at an origin that the operator allows."}
        topic: {type: string, description: "For Kafka, in the operator's cluster."}
        entry: {type: string, description: Only the events at or below this id.}
        types: {type: array, items: {type: string}, description: "Only these types, or groups such as job."}
        after: {type: string, default: now, description: The id of the event after which it begins.}
    Sinks:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Sink'}}
    Sink:
      type: object
      required: [name, entry, types, state, position, created, missed, failures]
      properties:
        name: {type: string}
        url: {type: string}
        topic: {type: string}
        secret: {type: string}
        entry: {type: string}
        types: {type: array, items: {type: string}, description: None stands for all.}
        state: {type: string, enum: [active, failing, paused]}
        position: {type: string, description: It has had every event up to this one.}
        created: {type: string, format: date-time}
        delivered: {type: string, format: date-time, description: When it last took an event.}
        missed: {type: integer, description: How many events expired before it reached them.}
        failures: {type: integer, description: How many tries in a row have failed.}
        error: {type: string}
