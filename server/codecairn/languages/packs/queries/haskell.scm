(header module: (_) @package exports: (_)? @exports)
(import module: (_) @module alias: (_) @alias) @import
(import module: (_) @module @alias !alias) @import
((import module: (_) @module @all !names) @import (#not-match? @import "\\squalified\\b"))
((import module: (_) @module @all "hiding") @import (#not-match? @import "\\squalified\\b"))
((import module: (_) @module names: (import_list (import_name . [(variable) (name)] @name))) @import
  (#not-match? @import "\\s(qualified|hiding)\\b"))

; An instance's methods are reached through its class, so they are not names of the module.
(instance_declarations (_) @scope)
(declarations [(function name: (variable) @name) (bind name: (variable) @name)] @definition.function)
(local_binds (function name: (variable) @name) @definition.function)
(local_binds (bind name: (variable) @local))
((signature name: (_) @_declared) @signature . [(function name: (_) @_defined) (bind name: (_) @_defined)] @definition
  (#eq? @_declared @_defined))
(class_declarations (signature name: (variable) @name) @definition.function @abstract)
(class name: (_) @name) @definition.typeclass
(data_type name: (_) @name) @definition.struct
(newtype name: (_) @name) @definition.struct
(type_synomym name: (_) @name) @definition.type

[(lambda) (alternative) (do) (let_in) (list_comprehension)] @scope
(pattern/variable) @local
(as bind: (variable) @local)

(apply function: [(expression/variable) (expression/qualified (variable))] @reference.call)
(infix_id [(variable) (qualified (variable))] @reference.call)
(infix left_operand: [(expression/variable) (expression/qualified (variable))] @reference.call
  operator: (operator) @_sign (#any-of? @_sign "$" "$!"))
(exp [(variable) (qualified (variable))] @reference.call)
(expression/variable) @reference.value
(expression/qualified (variable) @name) @reference.value
