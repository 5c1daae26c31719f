// expected-warning @+1 {{nonsense}}
nonsense
// expected-error @somewhere {{text}}
// expected-error-re {{a {{[}}}}
