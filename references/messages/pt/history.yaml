withdrawn: >-
  {task}: a execução parou em uma onda que o hook de pre-commit recusou, então os commits dessa onda
  saíram da branch e as mudanças ficaram no stage. Ao retomar, eles voltam.
remains: >-
  {task}: o conteúdo que o hook de pre-commit recusou continua nos commits depois de {base}. O MSD
  não mexe neles, porque um não é dele ou já está em um remoto, tag ou outra branch. Se era um
  segredo, troque esse segredo.
