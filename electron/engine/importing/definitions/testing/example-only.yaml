openapi: 3.0.3
info: { title: Tides, version: "1" }
paths:
  /tide:
    get:
      operationId: get_tide
      responses:
        "200":
          description: ok
          content: { application/json: { example: { metres: 2.5, rising: true } } }
