(VarDecl (IDENTIFIER) @name (ErrorUnionExpr (SuffixExpr . (ContainerDecl (ContainerDeclType "enum")) .))) @definition.enum
(VarDecl (IDENTIFIER) @name (ErrorUnionExpr (SuffixExpr . (ContainerDecl) .))) @definition.struct
((VarDecl (IDENTIFIER) @name "=" (_) @type) @definition.type (#eq? @type "@This()"))
(VarDecl (IDENTIFIER) @name) @definition.variable
(VarDecl "=" . (_) @value .) @definition
(VarDecl "=" . (ErrorUnionExpr) @type . (InitList)) @definition
(VarDecl ":" . (ErrorUnionExpr) @type) @definition
(ContainerField field_member: (_) @name . (ErrorUnionExpr)? @type) @definition.field

(Decl (FnProto function: (_) @name) (Block)? @body) @definition.function
(Decl (FnProto (ErrorUnionExpr) @type .)) @definition
(TestDecl (STRINGLITERALSINGLE) @name (Block) @body) @definition.test

[(Block) (SwitchProng) (IfStatement) (ForStatement) (WhileStatement)] @scope
(Decl (FnProto (ParamDeclList (ParamDecl parameter: (_) @name (ParamType) @type) @local)))
(_ variable: (IDENTIFIER) @local)

((BUILTINIDENTIFIER) @import . (FnCallArguments (_) @module) @body (#eq? @import "@import"))

(SuffixExpr . (IDENTIFIER) @name . (FnCallArguments) @reference.call)
(FieldOrFnCall function_call: (_) @name) @reference.call
