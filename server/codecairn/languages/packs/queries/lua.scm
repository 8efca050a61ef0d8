(function_declaration name: (identifier) @name) @definition.function
(function_declaration name: (dot_index_expression table: (_) @owner field: (_) @name)) @definition.function
(function_declaration name: (method_index_expression table: (_) @owner method: (_) @name)) @definition.function
(function_declaration "local" @private) @definition

(assignment_statement
  (variable_list . (identifier) @name .)
  (expression_list . (function_definition) .)) @definition.function
(assignment_statement
  (variable_list . (dot_index_expression table: (_) @owner field: (_) @name) .)
  (expression_list . (function_definition) .)) @definition.function
(chunk (variable_declaration (assignment_statement
  (variable_list . (identifier) @name .)
  (expression_list . (table_constructor) .)) @definition.object))
(chunk (assignment_statement
  (variable_list . (identifier) @name .)
  (expression_list . (table_constructor) .)) @definition.object)
(variable_declaration
  (assignment_statement (variable_list (identifier) @name) (expression_list . (_) @value))
  @definition.variable @private)
(chunk (assignment_statement (variable_list (identifier) @name) (expression_list . (_) @value))
  @definition.variable)
(block (variable_declaration (variable_list (identifier) @local)))

; The functions in a table that the file names or returns.
(chunk (_ (expression_list . (table_constructor
  (field name: (identifier) @name value: (function_definition)) @definition.function @private))))
(chunk (variable_declaration (_ (expression_list . (table_constructor
  (field name: (identifier) @name value: (function_definition)) @definition.function)))))
(chunk (return_statement (expression_list . (identifier) @reference.returned .)))

[(function_definition) (for_statement)] @scope
((block) @scope)
(parameters (identifier) @local)
(for_generic_clause (variable_list (identifier) @name)) @local
(for_numeric_clause name: (identifier) @name) @local

(function_call name: (identifier) @_word arguments: (arguments . (string content: (_) @module) .)
  (#eq? @_word "require")) @import

(function_call name: (identifier) @name (#not-eq? @name "require")) @reference.call
(function_call name: (dot_index_expression field: (_) @name)) @reference.call
(function_call name: (method_index_expression method: (_) @name)) @reference.call
(arguments (identifier) @reference.value)
