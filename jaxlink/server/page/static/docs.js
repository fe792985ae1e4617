// Without `validatorUrl: null`, Swagger UI would ask a public service to check the description.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#api", validatorUrl: null, defaultModelsExpandDepth: -1 });
