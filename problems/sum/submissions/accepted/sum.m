numbers = fscanf(stdin, "%f");
printf("%d\n", sum(numbers));
