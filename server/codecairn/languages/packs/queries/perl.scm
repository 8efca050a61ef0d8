(package_statement name: (_) @name (block) @body) @definition.module
(package_statement name: (_) @name .) @definition.module @onward
(subroutine_declaration_statement name: (_) @name body: (_) @body) @definition.function

; The words in a `@list` are imported from the `@module`; without one, they are bases.
(use_statement module: (_) @_word [(_ (string_content) @list) (_ (_ (string_content) @list))]
  (#any-of? @_word "parent" "base")) @import
(assignment_expression left: (_) @_word right: [(_ (string_content) @list) (_ (_ (string_content) @list))]
  (#match? @_word "^(our +)?@ISA$")) @import
(use_statement module: (_) @module [(_ (string_content) @list) (_ (_ (string_content) @list))]
  (#match? @module "^[A-Z]")) @import
(use_statement module: (_) @module . (#match? @module "^[A-Z]")) @import.default
(assignment_expression left: (_) @_word right: (_ (string_content) @list)
  (#match? @_word "^(our +)?@EXPORT$")) @import.exports
(require_expression (bareword) @module) @import
(require_expression (_ . (string_content) @module @all .)) @import

(assignment_expression left: (variable_declaration "my" variable: (scalar) @name) right: (_) @value) @local

(refgen_expression (function) @reference.value)
(function_call_expression function: (function) @name) @reference.call
(ambiguous_function_call_expression function: (function) @name) @reference.call
(method_call_expression invocant: (_) @receiver method: (method) @name) @reference.call
