Indoors: [Taproom, Cellar]
