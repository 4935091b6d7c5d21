openapi: 3.0.3
info:
  title: Depot API
  version: "1.10"
  description: |
    Keeps track of **shelves**.

    # Limits
    Ten calls a second. Start with [the list](#operation/listShelves).
servers: [{url: "https://depot.example/v1"}]
tags: [{name: Shelves, description: What holds the boxes.}]
paths:
  /shelves:
    get:
      tags: [Shelves]
      operationId: listShelves
      summary: List the shelves as List<Shelf>
      parameters:
        - {name: size, in: query, description: Only these., schema: {type: string, enum: [small, large]}}
      responses:
        200:
          description: The shelves.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Shelf"}}
    post:
      tags: [Shelves]
      summary: 棚を登録します
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Shelf"}
            example: {name: top}
      responses:
        201: {description: Added.}
  /boxes/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    delete:
      deprecated: true
      responses:
        204: {description: Gone.}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
  schemas:
    Shelf:
      type: object
      required: [name]
      properties:
        name: {type: string, maxLength: 20}
        above: {$ref: "#/components/schemas/Shelf"}
        box: {$ref: "box.yaml"}
