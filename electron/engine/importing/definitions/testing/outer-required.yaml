openapi: 3.0.3
info: { title: Jars, version: "1" }
paths:
  /jars:
    post:
      operationId: add_jar
      requestBody:
        required: true
        content:
          application/json:
            schema: { required: [label], allOf: [{ $ref: "#/components/schemas/JarDraft" }] }
      responses: { "204": { description: done } }
components:
  schemas:
    JarDraft: { type: object, properties: { label: { type: string }, grams: { type: integer } } }
