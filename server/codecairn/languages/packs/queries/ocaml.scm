(open_module (module_path) @module @all) @import
(local_open_expression . (module_path) @module @all @import)
(include_module (module_path) @module @all @exported) @import
(module_binding (module_name) @alias @exported body: (module_path) @module) @import
(module_binding (module_name) @name body: [(structure) (functor)] @body) @definition.module
(module_type_definition (module_type_name) @name) @definition.interface
(type_binding name: (_) @name) @definition.type
(exception_definition (constructor_declaration (constructor_name) @name)) @definition.exception
(external (value_name) @name) @definition.function

(let_binding pattern: (value_name) @name . (parameter) body: (_) @body) @definition.function
(let_binding pattern: (value_name) @name body: [(fun_expression) (function_expression)] @body) @definition.function
(let_binding pattern: (value_name) @name) @definition.variable
; Without `rec`, a function's own name means an earlier definition.
((value_definition (let_binding) @definition) @sequential (#not-match? @sequential "^let\\s+rec\\s"))

[(let_expression) (fun_expression) (match_case) (for_expression) (let_module_expression)] @scope
(value_pattern) @local
(let_binding pattern: (_ [(value_name) @name (_ (value_name) @name)])) @local

(application_expression function: (value_path (value_name) @name) @reference.call)
(infix_expression operator: (_) @_sign right: (value_path (value_name) @name) @reference.call (#eq? @_sign "|>"))
(infix_expression left: (value_path (value_name) @name) @reference.call operator: (_) @_sign (#eq? @_sign "@@"))
(value_path (value_name) @name) @reference.value
