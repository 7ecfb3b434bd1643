openapi: 3.0.3
info: { title: Safes, version: "1" }
paths:
  /safe:
    get:
      operationId: get_safe
      responses:
        "200":
          description: ok
          content:
            application/json:
              schema:
                type: object
                required: [room, combination]
                properties: { room: { type: string }, combination: { type: string, writeOnly: true } }
