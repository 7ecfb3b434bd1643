openapi: 3.0.3
info: { title: Lockers, version: "1" }
paths:
  /lockers/{code}:
    put:
      operationId: recode
      parameters:
        - { name: code, in: path, required: true, schema: { type: integer } }
        - { name: code, in: query, required: true, schema: { type: string } }
      responses: { "204": { description: done } }
