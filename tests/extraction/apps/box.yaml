type: object
properties:
  weight: {type: number, description: In grams.}
