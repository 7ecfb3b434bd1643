openapi: 3.0.3
info: { title: Fleet, version: "1" }
paths:
  /next:
    get:
      operationId: next_ride
      responses:
        "200":
          description: ok
          content:
            application/json:
              schema:
                oneOf: [{ $ref: "#/components/schemas/Tram" }, { $ref: "#/components/schemas/Boat" }]
                discriminator:
                  propertyName: mode
                  mapping: { rail: "#/components/schemas/Tram", water: "#/components/schemas/Boat" }
components:
  schemas:
    Tram: { type: object, required: [mode, cars], properties: { mode: { type: string }, cars: { type: integer } } }
    Boat: { type: object, required: [mode, decks], properties: { mode: { type: string }, decks: { type: integer } } }
