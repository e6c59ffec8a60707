<#-- The FROM clause. As in PostgreSQL, a comma binds more loosely than JOIN. -->

SqlNode FromClause() : { int outerDepth = depth; SqlNode left, right; }
{
    left = JoinedTable()
    ( <COMMA> { descend(); } right = JoinedTable() { left = Joins.comma(left, right); } )*
    { depth = outerDepth; return left; }
}

SqlNode JoinedTable() : { int outerDepth = descend(); SqlNode e; }
{
    e = TableReference()
    ( { descend(); } e = Join(e) )*
    { depth = outerDepth; return e; }
}

SqlNode Join(SqlNode left) :
{
    Token start = getToken(1);
    JoinType type = JoinType.INNER;
    SqlNode right, condition;
    SqlNodeList columns;
    SqlIdentifier alias = null;
    SqlParserPos pos;
}
{
    <CROSS> <JOIN> { pos = since(start); } right = TableReference()
    { return Joins.of(pos, left, JoinType.CROSS, right, JoinConditionType.NONE, null); }
|   [ <NATURAL> ]
    [
        <INNER>
    |   ( <LEFT> { type = JoinType.LEFT; } | <RIGHT> { type = JoinType.RIGHT; } | <FULL> { type = JoinType.FULL; } )
        [ <OUTER> ]
    ]
    <JOIN> { pos = since(start); }
    (
        LOOKAHEAD({ start.kind == NATURAL }) right = TableReference() { return Joins.natural(pos, left, type, right); }
    |   right = JoinedTable()
        (
            <ON> condition = Expression() { return Joins.of(pos, left, type, right, JoinConditionType.ON, condition); }
        |   <USING> columns = ParenthesizedSimpleIdentifierList() [ <AS> alias = SimpleIdentifier() ]
            { return Joins.of(pos, left, type, right, JoinConditionType.USING, new UsingColumns(columns, alias)); }
        )
    )
}

SqlNode TableReference() :
{
    Token start = getToken(1);
    boolean lateral = false;
    SqlNode e, percent;
    SqlIdentifier name, alias;
    SqlNodeList columns = SqlNodeList.EMPTY;
    List<SqlNode> calls;
}
{
    [ <LATERAL> { lateral = true; } | <ONLY> ]
    (
        <STRING> { e = new FileName(token.image, getPos()); }
    |   <LPAREN>
        (
            LOOKAHEAD({ atQuery(1) }) e = Query()
        |   e = JoinedTable()
            ( LOOKAHEAD({ e.isA(SqlKind.QUERY) && atRestOfQuery() }) e = RestOfQuery(start, e) | {} )
        )
        <RPAREN>
    |   LOOKAHEAD(3) <ROWS> <FROM> <LPAREN> calls = Expressions() <RPAREN> e = TableFunctions(start, calls)
    |   name = CompoundIdentifier()
        ( e = Call(start, name) e = TableFunctions(start, List.of(e)) | { e = name; } )
    )
    alias = AliasOpt()
    [ LOOKAHEAD({ alias != null && getToken(1).kind == LPAREN }) columns = ParenthesizedSimpleIdentifierList() ]
    { e = Joins.item(e, lateral, alias, columns, since(start)); }
    [
        <TABLESAMPLE> ( <BERNOULLI> | <SYSTEM> ) <LPAREN> percent = Expression() <RPAREN>
        [ <REPEATABLE> { unsupported("a repeatable sample"); } ]
        { e = call(SqlStdOperatorTable.TABLESAMPLE, since(start), e, percent); }
    ]
    { return e; }
}

<#-- Calcite scopes the arguments of UNNEST laterally, which is how PostgreSQL scopes those of every function. -->
SqlNode TableFunctions(Token start, List<SqlNode> calls) : { SqlOperator operator = SqlStdOperatorTable.UNNEST; }
{
    [ LOOKAHEAD(2) <WITH> <ORDINALITY> { operator = SqlStdOperatorTable.UNNEST_WITH_ORDINALITY; } ]
    { return call(operator, since(start), calls); }
}
