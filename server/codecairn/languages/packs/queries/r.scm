(binary_operator lhs: [(identifier) (string)] @name operator: ["<-" "=" "<<-"]
  rhs: (function_definition body: (_) @body)) @definition.function
(binary_operator lhs: (identifier) @name operator: ["<-" "="]) @definition.variable

(function_definition) @scope
; A block that is passed to a call, as a test's is, keeps its variables to itself.
(argument value: (braced_expression) @scope)
(parameter name: (identifier) @local)

(call function: (identifier) @_word arguments: (arguments . (argument value: [(string) (identifier)] @module @all @exported))
  (#any-of? @_word "source" "library" "require")) @import

(call function: (identifier) @name) @reference.call
(call function: (namespace_operator lhs: (_) @receiver rhs: (_) @name)) @reference.call
(call function: (extract_operator rhs: (_) @name)) @reference.call
(argument value: (identifier) @reference.value)
